package io.heraldmq.conformance.amqp;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class SharedSubscriptionTest extends AmqpScenarios {
  private static final String PULLING = "jms.prefetchPolicy.all=0";

  @Test
  void consumersOfOneNameShareItsMessagesUntilTheLastLeaves() throws Exception {
    Session session = connect(PULLING).createSession();
    Topic news = session.createTopic(name);
    var first = session.createSharedConsumer(news, name);
    var second = connect(PULLING).createSession().createSharedConsumer(news, name);
    var apart = session.createSharedConsumer(news, name + "-apart");
    send(session, news, "a", "b", "c");

    expect(first, "a");
    expect(second, "b");
    expect(apart, "a", "b", "c");
    first.close();
    second.close();
    assertNull(session.createSharedConsumer(news, name).receiveNoWait());
  }

  @Test
  void aSharedDurableSubscriptionOutlastsARestartUntilItIsRemoved() throws Exception {
    Session before = amqp();
    Topic news = before.createTopic(name);
    before.createSharedDurableConsumer(news, name, "scenario IS NOT NULL").close();
    send(before, news, "a", "b");
    broker.disconnectAll();
    broker.stop();
    broker.start();

    Session session = connect(PULLING).createSession();
    var first = session.createSharedDurableConsumer(news, name, "scenario IS NOT NULL");
    var second = session.createSharedDurableConsumer(news, name, "scenario IS NOT NULL");
    expect(first, "a");
    expect(second, "b");
    assertThrows(JMSException.class, () -> amqp().unsubscribe(name));
    assertThrows(JMSException.class, () -> amqp().createSharedDurableConsumer(news, name));
    first.close();
    second.close();
    session.unsubscribe(name);
    assertThrows(InvalidDestinationException.class, () -> session.unsubscribe(name));
  }

  @Test
  void aClientIdGivesASharedNameASubscriptionOfItsOwn() throws Exception {
    Session named = connect("jms.clientID=" + name).createSession();
    Topic news = named.createTopic(name);
    var own = named.createSharedDurableConsumer(news, name);
    var global = amqp().createSharedDurableConsumer(news, name);
    send(named, news, "a");
    expect(own, "a");
    expect(global, "a");
    own.close();
    named.unsubscribe(name);
    send(named, news, "b");
    expect(global, "b");
  }
}
