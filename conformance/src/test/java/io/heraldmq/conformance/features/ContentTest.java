package io.heraldmq.conformance.features;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Client;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.MessageTransformerSupport;
import org.junit.jupiter.api.Test;

class ContentTest extends FeatureScenarios {
  record Customer(String name) implements Serializable {}

  /** Puts a Customer on the wire as its bare name. */
  static class CustomerAsText extends MessageTransformerSupport {
    @Override
    public Message producerTransform(Session session, MessageProducer producer, Message message)
        throws JMSException {
      return session.createTextMessage(((Customer) ((ObjectMessage) message).getObject()).name());
    }

    @Override
    public Message consumerTransform(Session session, MessageConsumer consumer, Message message)
        throws JMSException {
      return session.createObjectMessage(new Customer(textOf(message)));
    }
  }

  @Test
  void anObjectOfAClassUnknownToTheBrokerReachesAConsumerThatTrustsIt() throws Exception {
    var trusting = new Client(broker.connect(trustingFactory()), Session.AUTO_ACKNOWLEDGE);
    var trustingConsumer = trusting.consume(topic);
    var waryConsumer = client().consume(topic);
    trusting.producer.send(topic, trusting.session.createObjectMessage(new Customer("张三")));

    assertEquals(new Customer("张三"), ((ObjectMessage) next(trustingConsumer)).getObject());
    assertThrows(JMSException.class, ((ObjectMessage) next(waryConsumer))::getObject);
  }

  @Test
  void aTransformerChangesWhatTravelsAndChangesItBack() throws Exception {
    var factory = trustingFactory();
    factory.setTransformer(new CustomerAsText());
    var client = new Client(broker.connect(factory), Session.AUTO_ACKNOWLEDGE);
    var transforming = client.consume(topic);
    var plain = client().consume(topic);
    client.producer.send(topic, client.session.createObjectMessage(new Customer("Ada")));

    expect(plain, "Ada");
    assertEquals(new Customer("Ada"), ((ObjectMessage) next(transforming)).getObject());
  }

  @Test
  void nestedMapsAndListsTravelInPropertiesAndMapBodiesPastASelector() throws Exception {
    var nested = Map.of("sizes", List.of(1, 2L, 3.5), "box", Map.of("fragile", true));
    var client = client();
    var message = client.session.createMapMessage();
    message.setObjectProperty("packing", nested);
    message.setIntProperty("order", 42);
    message.setObject("lines", List.of(nested, nested));
    client.producer.send(queue, message);

    var received = (MapMessage) next(client.consume(queue, "order = 42"));
    assertEquals(nested, received.getObjectProperty("packing"));
    assertEquals(List.of(nested, nested), received.getObject("lines"));
  }

  @Test
  void theBrokerStampsWhenAMessageCameInAndWentOut() throws Exception {
    var client = client();
    long beforeSend = System.currentTimeMillis();
    client.send(queue, "stamped");
    long afterSend = System.currentTimeMillis();
    awaitClockPast(afterSend + 200);

    var received = next(client.consume(queue));
    long in = received.getLongProperty("JMSActiveMQBrokerInTime");
    long out = received.getLongProperty("JMSActiveMQBrokerOutTime");
    assertTrue(beforeSend <= in && in <= afterSend, "in at " + in);
    assertTrue(afterSend + 150 <= out && out <= System.currentTimeMillis(), "out at " + out);
  }

  @Test
  void theProducersTransactionIsNamedOnItsMessages() throws Exception {
    var transacted = client("jms.clientID=" + name, Session.SESSION_TRANSACTED);
    transacted.send(queue, "one");
    transacted.send(queue, "two");
    transacted.session.commit();
    client().send(queue, "outside any transaction");

    var consumer = client().consume(queue);
    var transaction = next(consumer).getStringProperty("JMSXProducerTXID");
    assertNotNull(transaction);
    assertEquals(transaction, next(consumer).getStringProperty("JMSXProducerTXID"));
    assertNull(next(consumer).getStringProperty("JMSXProducerTXID"));
  }

  @Test
  void theDeliveryCountStartsAtOneAndGrowsWhenAConsumerGivesUp() throws Exception {
    client().send(queue, "counted");
    for (int delivery = 1; delivery <= 2; delivery++) {
      var client = client("jms.clientID=" + name + delivery, Session.CLIENT_ACKNOWLEDGE);
      assertEquals(delivery, next(client.consume(queue)).getIntProperty("JMSXDeliveryCount"));
      client.connection.close();
    }
  }

  @Test
  void aMessageThatIsPassedOnDoesNotNameItsEarlierTransaction() throws Exception {
    var transacted = client(SESSION_TRANSACTED);
    transacted.send(queue, "first hop");
    transacted.session.commit();
    var relay = client();
    relay.producer.send(queue(name + ".next"), next(relay.consume(queue)));

    assertNull(next(relay.consume(queue(name + ".next"))).getStringProperty("JMSXProducerTXID"));
  }

  private ActiveMQConnectionFactory trustingFactory() {
    var factory = new ActiveMQConnectionFactory(broker.url());
    factory.setTrustedPackages(List.of(Customer.class.getPackageName(), "java.lang"));
    return factory;
  }
}
