package io.heraldmq.conformance.amqp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On a broker with users, grants, a small queue and {@code transport.transformer=native}. */
@Tag("classic-fails")
class GuardedBrokerTest extends AmqpScenarios {
  @Override
  protected void configure() {
    broker
        .alsoServe("amqp", "transport.transformer=native", "wireFormat.producerCredit=4")
        .attributes("populateJMSXUserID='true'")
        .children(
            policies(
                    "<policyEntry queue='open.small' memoryLimit='20 kb' advisoryWhenFull='true'>"
                        + "<pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy></policyEntry>")
                + """
                <plugins>
                  <simpleAuthenticationPlugin><users>
                    <authenticationUser username='ann' password='größe' groups='users'/>
                  </users></simpleAuthenticationPlugin>
                  <authorizationPlugin><map><authorizationMap><authorizationEntries>
                    <authorizationEntry queue='open.&gt;' read='users' write='users' admin='users'/>
                    <authorizationEntry topic='ActiveMQ.Advisory.&gt;' read='users' write='users' admin='users'/>
                  </authorizationEntries></authorizationMap></map></authorizationPlugin>
                </plugins>
                """);
  }

  @Test
  void aWrongOrMissingPasswordIsRefused() {
    assertThrows(JMSSecurityException.class, () -> logIn("wrong"));
    assertThrows(JMSSecurityException.class, () -> connect(""));
  }

  @Test
  void grantsApplyToLinksAndToEachAnonymousSend() throws Exception {
    Session session = logIn("größe").createSession();
    Queue closed = session.createQueue("closed");
    assertThrows(JMSSecurityException.class, () -> session.createConsumer(closed));
    assertThrows(JMSSecurityException.class, () -> session.createProducer(closed));
    var anonymous = session.createProducer(null);
    assertThrows(JMSSecurityException.class, () -> anonymous.send(closed, text(session, "no")));
    Queue open = session.createQueue("open." + name);
    anonymous.send(open, text(session, "yes"));
    assertEquals(
        "ann", expect(session.createConsumer(open), "yes").getStringProperty("JMSXUserID"));
  }

  @Test
  void aRefusedSendFailsItsTransaction() throws Exception {
    Session session = logIn("größe").createSession(Session.SESSION_TRANSACTED);
    Queue open = session.createQueue("open." + name);
    var anonymous = session.createProducer(null);
    anonymous.send(open, text(session, "lost with the other"));
    anonymous.send(session.createQueue("closed"), text(session, "refused"));
    assertThrows(JMSException.class, session::commit);
    anonymous.send(open, text(session, "next"));
    session.commit();
    expect(session.createConsumer(open), "next");
  }

  @Test
  void openWireGetsTheEncodedMessageAndAnAdvisoryOfItsProducer() throws Exception {
    Session openWire =
        session(broker.connect(new ActiveMQConnectionFactory("ann", "größe", broker.url())));
    var advisories =
        openWire.createConsumer(
            openWire.createTopic("ActiveMQ.Advisory.Producer.Queue.open." + name));
    Session session = logIn("größe").createSession();
    send(session, session.createQueue("open." + name), "inside");

    assertEquals(1, next(advisories).getIntProperty("producerCount"));
    Message encoded = next(openWire.createConsumer(openWire.createQueue("open." + name)));
    List<Object> sections = FrameClient.decode(encoded.getBody(byte[].class));
    assertEquals("inside", ((AmqpValue<?>) sections.get(sections.size() - 1)).getValue());
    assertEquals(name, encoded.getStringProperty("scenario"));
  }

  @Test
  void aFullQueueHoldsItsProducerBackAndLosesNothing() throws Exception {
    Session session = logIn("größe").createSession();
    Queue small = session.createQueue("open.small");
    var full =
        session.createConsumer(session.createTopic("ActiveMQ.Advisory.FULL.Queue.open.small"));
    String[] texts =
        Arrays.stream(numbers(10, 60)).map(n -> n.repeat(1_000)).toArray(String[]::new);
    Session sender = logIn("größe").createSession();
    var sending =
        new FutureTask<Void>(
            () -> {
              var producer = sender.createProducer(small);
              for (String text : texts) {
                producer.send(text(sender, text), DeliveryMode.NON_PERSISTENT, 4, 0);
              }
              return null;
            });
    new Thread(sending).start();

    next(full);
    assertFalse(sending.isDone());
    expect(session.createConsumer(small), texts);
    sending.get();
  }

  private Connection logIn(String password) throws JMSException {
    JmsConnectionFactory factory = factory("");
    factory.setUsername("ann");
    factory.setPassword(password);
    return broker.connect(factory);
  }
}
