package io.heraldmq.conformance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.client.HeraldTopic;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sections 8.3.2 and 8.3.4. */
@Tag("classic-fails")
class SharedSubscriptionTest extends ClientScenarios {
  @Test
  void eachMessageGoesToOneConsumerOfEachSubscription() throws Exception {
    var first = session().createSharedConsumer(topic, name);
    var second = session().createSharedConsumer(topic, name);
    var other = session().createSharedConsumer(topic, name + "-other");
    send(topic, numbers(0, 4));

    List<String> texts = new ArrayList<>();
    for (var consumer : List.of(first, first, second, second)) {
      texts.add(textOf(next(consumer)));
    }
    assertThat(texts).containsExactlyInAnyOrder(numbers(0, 4));
    expect(other, numbers(0, 4));
  }

  @Test
  void theStockClientJoinsByTheNameThatTravels() throws Exception {
    session().createSharedDurableConsumer(topic, name).close();
    send(topic, "kept");

    var stock = stockSession("jms.clientID=" + name);
    expect(stock.createDurableSubscriber(topic, "herald-shared:durable:global:" + name), "kept");
  }

  @Test
  void aSubscriptionLastsAsLongAsAnyOfItsConsumers() throws Exception {
    var first = session().createSharedConsumer(topic, name);
    send(topic, "passed on", "dropped");
    var second = session().createSharedConsumer(topic, name);
    first.close();
    expect(second, "passed on");
    second.close();

    var later = session().createSharedConsumer(topic, name);
    send(topic, "new");
    expect(later, "new");
  }

  @Test
  void aClientIdIsPartOfTheNameAndDurableNamesAreApart() throws Exception {
    var identified = session("jms.clientID=" + name);
    var consumers =
        List.of(
            identified.createSharedConsumer(topic, name),
            identified.createSharedDurableConsumer(topic, name),
            session().createSharedConsumer(topic, name),
            session().createSharedDurableConsumer(topic, name));
    send(topic, "for all");

    for (var consumer : consumers) {
      expect(consumer, "for all");
    }
  }

  @Test
  void aDurableOneKeepsMessagesThroughARestartUntilItIsUnsubscribed() throws Exception {
    session().createSharedDurableConsumer(topic, name).close();
    send(topic, "kept", "discarded");
    broker.stop();
    broker.start();

    var session = session();
    var consumer = session.createSharedDurableConsumer(topic, name);
    expect(consumer, "kept");
    assertThrows(JMSException.class, () -> session().unsubscribe(name));
    consumer.close();
    session.unsubscribe(name);

    assertThrows(InvalidDestinationException.class, () -> session.unsubscribe(name));
    var fresh = session.createSharedDurableConsumer(topic, name);
    send(topic, "new");
    expect(fresh, "new");
  }

  @Test
  void anActiveSubscriptionCannotBeJoinedOnOtherTerms() throws Exception {
    var session = session("jms.clientID=" + name);
    session.createSharedConsumer(topic, "a");
    session.createSharedDurableConsumer(topic, "b");
    session.createDurableConsumer(topic, "c").close();

    assertThrows(JMSException.class, () -> session.createSharedConsumer(topic, "a", "size = 1"));
    assertThrows(
        JMSException.class,
        () -> session.createSharedDurableConsumer(new HeraldTopic(name + ".x"), "b"));
    assertThrows(JMSException.class, () -> session.createDurableConsumer(topic, "b"));
    assertThrows(JMSException.class, () -> session.createSharedDurableConsumer(topic, "c"));
  }
}
