package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.List;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;

class TopicTest extends CoreScenarios {
  @Test
  void everySubscriberGetsWhatIsPublishedAfterItJoined() throws Exception {
    send(topic, "unheard");
    var early = session().createConsumer(topic);
    send(topic, "a");
    var late = session().createConsumer(topic);
    send(topic, "b", "c");

    expectOnly(early, "a", "b", "c");
    expectOnly(late, "b", "c");
  }

  @Test
  void aSubscriberThatFallsBehindItsPrefetchLosesNothingAndDelaysNobody() throws Exception {
    var slow = session("jms.prefetchPolicy.topicPrefetch=2").createConsumer(topic);
    var quick = session().createConsumer(topic);
    send(topic, numbers(0, 100));

    expect(quick, numbers(0, 100));
    expectOnly(slow, numbers(0, 100));
  }

  @Test
  void noLocalHidesMessagesFromEverySessionOfTheSameConnection() throws Exception {
    var connection = broker.connect();
    var subscriber = session(connection).createConsumer(topic, null, true);
    send(session(connection), topic, "own");
    send(topic, "foreign");

    expectOnly(subscriber, "foreign");
  }

  @Test
  void aStarMatchesOneSegmentAndAnArrowMatchesTheRestOrNone() throws Exception {
    var session = session();
    var star = session.createConsumer(new ActiveMQTopic(name + ".*"));
    var innerStar = session.createConsumer(new ActiveMQTopic(name + ".*.price"));
    var arrow = session.createConsumer(new ActiveMQTopic(name + ".>"));
    for (String suffix : List.of("", ".eu", ".eu.price", ".eu.price.old", "x.eu")) {
      send(session, new ActiveMQTopic(name + suffix), "to" + suffix);
    }

    expectOnly(star, "to.eu");
    expectOnly(innerStar, "to.eu.price");
    expectOnly(arrow, "to", "to.eu", "to.eu.price", "to.eu.price.old");
  }

  @Test
  void aDurableSubscriptionCollectsMessagesWhileItsClientIsAway() throws Exception {
    try (var connection = broker.connect(identity())) {
      session(connection).createDurableSubscriber(topic, "news");
    }
    send(topic, numbers(0, 250));

    expectOnly(session(identity()).createDurableSubscriber(topic, "news"), numbers(0, 250));
  }

  @Test
  void anOfflineDurableSubscriptionAlsoCollectsNonPersistentMessages() throws Exception {
    var session = session(identity() + "&jms.alwaysSyncSend=true");
    session.createDurableSubscriber(topic, "news").close();
    session.createProducer(topic).send(text(session, "light"), DeliveryMode.NON_PERSISTENT, 4, 0);

    expectOnly(session.createDurableSubscriber(topic, "news"), "light");
  }

  @Test
  void aDurableSubscriberResumesAfterItsLastAcknowledgement() throws Exception {
    try (var connection = broker.connect(identity())) {
      var subscriber =
          session(connection, Session.CLIENT_ACKNOWLEDGE).createDurableSubscriber(topic, "news");
      send(topic, "acked", "seen", "unseen");
      expect(subscriber, "acked").acknowledge();
      expect(subscriber, "seen");
    }

    var subscriber = session(identity()).createDurableSubscriber(topic, "news");
    expectDelivery(subscriber, "seen", 2);
    expectDelivery(subscriber, "unseen", 1);
    expectNothing(subscriber);
  }

  @Test
  void twoClientsKeepSeparateSubscriptionsUnderOneName() throws Exception {
    var first = session(identity());
    var second = session(identity() + "-other");
    first.createDurableSubscriber(topic, "news").close();
    send(topic, "a");
    second.createDurableSubscriber(topic, "news").close();
    send(topic, "b");

    expectOnly(first.createDurableSubscriber(topic, "news"), "a", "b");
    expectOnly(second.createDurableSubscriber(topic, "news"), "b");
  }

  @Test
  void changingADurableSelectorDiscardsTheBacklog() throws Exception {
    var session = session(identity());
    session.createDurableSubscriber(topic, "news", "JMSPriority > 1", false).close();
    send(topic, "matches both");

    var subscriber = session.createDurableSubscriber(topic, "news", "JMSPriority > 2", false);
    send(topic, "fresh");
    expectOnly(subscriber, "fresh");
  }

  @Test
  void unsubscribingDiscardsTheBacklog() throws Exception {
    var session = session(identity());
    session.createDurableSubscriber(topic, "news").close();
    send(topic, "before");
    session.unsubscribe("news");
    send(topic, "between");

    var subscriber = session.createDurableSubscriber(topic, "news");
    send(topic, "after");
    expectOnly(subscriber, "after");
  }

  @Test
  void anActiveDurableSubscriptionCanBeNeitherJoinedNorRemoved() throws Exception {
    var connection = broker.connect(identity());
    var subscriber = session(connection).createDurableSubscriber(topic, "news");
    var other = session(connection);

    var join = assertThrows(JMSException.class, () -> other.createDurableSubscriber(topic, "news"));
    var removal = assertThrows(JMSException.class, () -> other.unsubscribe("news"));
    assertTrue(join.getMessage().contains("in use"), join.getMessage());
    assertTrue(removal.getMessage().contains("in use"), removal.getMessage());
    send(topic, "undisturbed");
    expect(subscriber, "undisturbed");
  }

  @Test
  void unsubscribingAnUnknownNameIsAnInvalidDestination() throws Exception {
    var session = session(identity());
    assertThrows(InvalidDestinationException.class, () -> session.unsubscribe("unknown"));
  }

  @Test
  void aNoLocalDurableSubscriptionSkipsItsConnectionsMessagesWhileClosed() throws Exception {
    var session = session(identity());
    session.createDurableSubscriber(topic, "news", null, true).close();
    send(session, topic, "own");
    send(topic, "foreign");

    expectOnly(session.createDurableSubscriber(topic, "news", null, true), "foreign");
  }

  private String identity() {
    return "jms.clientID=" + name;
  }
}
