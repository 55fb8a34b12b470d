package io.heraldmq.conformance.core;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQMessageProducer;
import org.apache.activemq.AsyncCallback;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends CoreScenarios {
  private static final String SHORT_INACTIVITY =
      "wireFormat.maxInactivityDuration=2000&wireFormat.maxInactivityDurationInitalDelay=2000";

  @Test
  void aClientLearnsTheBrokersNameAndAgreesOnVersionTwelve() throws Exception {
    var connection = (ActiveMQConnection) broker.connect();
    await("BrokerInfo has come", () -> connection.getBrokerInfo() != null);
    assertEquals("localhost", connection.getBrokerName());
    assertEquals(12, connection.getProtocolVersion());
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "wireFormat.tightEncodingEnabled=false",
        "wireFormat.cacheEnabled=false",
        "wireFormat.tightEncodingEnabled=false&wireFormat.cacheEnabled=false",
        "wireFormat.sizePrefixDisabled=true",
        "wireFormat.stackTraceEnabled=false",
        "wireFormat.maxInactivityDuration=0",
        "jms.dispatchAsync=false&jms.alwaysSessionAsync=false"
      })
  void aClientWithOtherWireOptionsTalksToADefaultClient(String options) throws Exception {
    exchangeWithADefaultClient(session(options));
  }

  @ParameterizedTest(name = "version {0}")
  @ValueSource(ints = {1, 6, 9, 10, 11})
  @Tag("stock-client")
  void aClientOfAnOlderWireVersionTalksToADefaultClient(int version) throws Exception {
    var connection = (ActiveMQConnection) broker.connect("wireFormat.version=" + version);
    assertEquals(version, connection.getProtocolVersion());
    exchangeWithADefaultClient(session(connection));
  }

  @Test
  void aSmallMarshalCacheWrapsWithoutMixingUpDestinations() throws Exception {
    var session = session("wireFormat.cacheSize=128");
    var subscriber = session.createConsumer(new ActiveMQTopic(name + ".*"));
    var producer = session.createProducer(null);
    for (int i = 0; i < 320; i++) {
      var destination = new ActiveMQTopic(name + "." + i % 160);
      producer.send(destination, text(session, "" + i));
      assertDestination(destination, expect(subscriber, "" + i).getJMSDestination());
    }
  }

  @Test
  void keepAlivesHoldAnIdleConnectionOpen() throws Exception {
    var connection = broker.connect(SHORT_INACTIVITY);
    List<JMSException> failures = new CopyOnWriteArrayList<>();
    connection.setExceptionListener(failures::add);
    var consumer = session(connection).createConsumer(queue);
    // Idleness is the subject: over three times what either side would put up with.
    Thread.sleep(7000);

    assertEquals(List.of(), failures);
    send(queue, "still here");
    expect(consumer, "still here");
  }

  @Test
  void theBrokerDropsASilentClientAndHandsItsMessagesOn() throws Exception {
    send(queue, "held");
    try (var relay = new Relay(broker.port())) {
      var silent = connectTo(relay.url() + "?" + SHORT_INACTIVITY);
      expect(session(silent, Session.CLIENT_ACKNOWLEDGE).createConsumer(queue), "held");
      relay.cutClientSide();

      expectDelivery(session().createConsumer(queue), "held", 2);
    }
  }

  @Test
  void aClientIdBelongsToOneConnectionUntilThatCloses() throws Exception {
    String identity = "jms.clientID=" + name;
    var owner = broker.connect(identity);
    assertThrows(InvalidClientIDException.class, () -> broker.connect(identity));
    send(session(owner), queue, "from the owner");

    owner.close();
    expect(session(identity).createConsumer(queue), "from the owner");
  }

  @Test
  void producerAcknowledgementsKeepASmallSendWindowOpen() throws Exception {
    var session = session("jms.useAsyncSend=true&jms.producerWindowSize=8192");
    send(session, queue, numbers(0, 500));
    expectOnly(session().createConsumer(queue), numbers(0, 500));
  }

  @Test
  void anAsyncCallbackConfirmsEachSend() throws Exception {
    var session = session();
    var producer = (ActiveMQMessageProducer) session.createProducer(queue);
    List<String> outcomes = new CopyOnWriteArrayList<>();
    for (String text : numbers(0, 50)) {
      producer.send(
          text(session, text),
          new AsyncCallback() {
            @Override
            public void onSuccess() {
              outcomes.add(text);
            }

            @Override
            public void onException(JMSException failure) {
              outcomes.add(failure.toString());
            }
          });
    }

    await("every send has an outcome", () -> outcomes.size() == 50);
    assertTrue(outcomes.containsAll(List.of(numbers(0, 50))), outcomes.toString());
    assertEquals(List.of(numbers(0, 50)), browse(session(), queue, null));
  }

  @Test
  void destroyingAQueueFailsWhileItHasAConsumerAndThenDiscardsItsMessages() throws Exception {
    var connection = (ActiveMQConnection) broker.connect();
    var target = new ActiveMQQueue(name);
    var consumer = session(connection).createConsumer(target, "unmatched = 1");
    send(target, "doomed");
    assertThrows(JMSException.class, () -> connection.destroyDestination(target));

    consumer.close();
    connection.destroyDestination(target);
    expectNothing(session().createConsumer(target));
  }

  @Test
  void aPeerThatSpeaksAnotherProtocolIsDisconnectedAndOthersAreServed() throws Exception {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), broker.port())) {
      socket.setSoTimeout(PATIENCE_MILLIS);
      socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.UTF_8));
      try {
        socket.getInputStream().readAllBytes();
      } catch (SocketException reset) {
        // A reset is as good as an orderly end; a timeout is not caught here.
      }
    }

    send(queue, "unharmed");
    expect(session().createConsumer(queue), "unharmed");
  }

  @Test
  void aSendWindowAlsoOpensForUnwantedExpiredAndTransactedMessages() throws Exception {
    var connection = broker.connect("jms.useAsyncSend=true&jms.producerWindowSize=4096");
    var session = session(connection);
    send(session, topic, numbers(0, 50));
    var hasty = session.createProducer(new ActiveMQQueue(name + ".expired"));
    for (String text : numbers(0, 50)) {
      hasty.send(text(session, text), NON_PERSISTENT, 4, 1);
    }
    var transacted = session(connection, Session.SESSION_TRANSACTED);
    send(transacted, queue, numbers(0, 50));
    transacted.commit();

    expect(session.createConsumer(queue), numbers(0, 50));
  }

  @Test
  @Tag("classic-fails")
  void aRestartedClientGetsItsIdBackFromItsDeadConnection() throws Exception {
    String identity = "jms.clientID=" + name;
    send(queue, "held");
    try (var relay = new Relay(broker.port())) {
      var dead = connectTo(relay.url() + "?wireFormat.maxInactivityDuration=0&" + identity);
      expect(session(dead, Session.CLIENT_ACKNOWLEDGE).createConsumer(queue), "held");
      relay.cutClientSide();

      expectDelivery(session(broker.connect(identity)).createConsumer(queue), "held", 2);
    }
  }

  /** As the resource adapter's pool does before it lends a connection to another user. */
  @Test
  void aSocketCanLogInAgainAfterItsConnectionWasRemoved() throws Exception {
    var connection = (ActiveMQConnection) broker.connect();
    send(session(connection), queue, "first user");

    connection.doCleanup(true);
    connection.start();

    expect(session(connection).createConsumer(queue), "first user");
  }

  private void exchangeWithADefaultClient(Session unusual) throws JMSException {
    var usual = session();
    var request = text(unusual, "Zürich " + "x".repeat(70_000));
    var replies = new ActiveMQQueue(name + ".replies");
    request.setJMSReplyTo(replies);
    unusual.createProducer(queue).send(request);

    var received = expect(usual.createConsumer(queue), request.getText());
    assertEquals(request.getJMSMessageID(), received.getJMSMessageID());
    send(usual, received.getJMSReplyTo(), "a", "b", "c");
    expect(unusual.createConsumer(replies, "scenario = '" + name + "'"), "a", "b", "c");
    assertThrows(JMSException.class, () -> unusual.unsubscribe("unknown"));
  }
}
