package io.heraldmq.conformance.oldclient;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.jms.Connection;
import javax.jms.ConnectionFactory;
import javax.jms.InvalidClientIDException;
import javax.jms.InvalidDestinationException;
import javax.jms.JMSException;
import javax.jms.MessageConsumer;
import javax.jms.Session;
import javax.jms.TextMessage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The 5.16.5 client with {@code javax.jms}, by itself and beside the current one. */
class OldClientTest extends SharedBrokerScenarios {
  private final List<Connection> oldConnections = new ArrayList<>();
  private OldClientLoader loader;

  @BeforeAll
  void openLoader() throws IOException {
    loader = new OldClientLoader();
  }

  @AfterEach
  void closeOldConnections() throws JMSException {
    for (Connection connection : oldConnections) {
      connection.close();
    }
    oldConnections.clear();
  }

  @AfterAll
  void closeLoader() throws IOException {
    loader.close();
  }

  @Test
  void theClientUnderTestIsTheOldOne() throws Exception {
    assertEquals("5.16.5", oldConnection("").getMetaData().getProviderVersion());
  }

  @Test
  void aQueueCarriesMessagesBothWaysBetweenOldAndNewClients() throws Exception {
    Session old = oldSession("");
    var oldQueue = old.createQueue(name);
    old.createProducer(oldQueue).send(old.createTextMessage("from Zürich"));
    try (var consumer = session().createConsumer(queue)) {
      expect(consumer, "from Zürich");
    }

    send(queue, "to 東京");
    TextMessage received = nextText(old.createConsumer(oldQueue));
    assertEquals("to 東京", received.getText());
    assertEquals(name, received.getStringProperty("scenario"));
  }

  @Test
  void aTopicReachesOldAndNewSubscribers() throws Exception {
    Session old = oldSession("");
    var oldTopic = old.createTopic(name);
    var oldSubscriber = oldSession("").createConsumer(oldTopic);
    var subscriber = session().createConsumer(topic);
    old.createProducer(oldTopic).send(old.createTextMessage("news"));

    assertEquals("news", nextText(oldSubscriber).getText());
    expect(subscriber, "news");
  }

  @Test
  void aReplyComesBackOnATemporaryQueue() throws Exception {
    Session server = oldSession("");
    var requests = server.createConsumer(server.createQueue(name));
    Session caller = oldSession("");
    var replies = caller.createTemporaryQueue();
    var request = caller.createTextMessage("ping");
    request.setJMSReplyTo(replies);
    caller.createProducer(caller.createQueue(name)).send(request);

    TextMessage received = nextText(requests);
    var reply = server.createTextMessage(received.getText() + " pong");
    reply.setJMSCorrelationID(received.getJMSMessageID());
    server.createProducer(received.getJMSReplyTo()).send(reply);

    TextMessage answer = nextText(caller.createConsumer(replies));
    assertEquals("ping pong", answer.getText());
    assertEquals(request.getJMSMessageID(), answer.getJMSCorrelationID());
  }

  /** Classic 6 names jakarta.jms classes, which this client turns into a plain JMSException. */
  @Test
  @Tag("classic-fails")
  void aRefusalArrivesAsItsOwnExceptionClass() throws Exception {
    String identity = "?jms.clientID=" + name;
    Session owner = oldSession(identity);

    assertThrows(InvalidClientIDException.class, () -> oldSession(identity));
    assertThrows(InvalidDestinationException.class, () -> owner.unsubscribe("unknown"));
  }

  private Session oldSession(String query) throws Exception {
    Connection connection = oldConnection(query);
    connection.start();
    return connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
  }

  /** The client finds its transport and wire format through the thread's class loader. */
  private Connection oldConnection(String query) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      ConnectionFactory factory =
          loader
              .loadClass("org.apache.activemq.ActiveMQConnectionFactory")
              .asSubclass(ConnectionFactory.class)
              .getConstructor(String.class)
              .newInstance(broker.url() + query);
      Connection connection = factory.createConnection();
      oldConnections.add(connection);
      return connection;
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static TextMessage nextText(MessageConsumer consumer) throws JMSException {
    return assertInstanceOf(TextMessage.class, consumer.receive(PATIENCE_MILLIS));
  }
}
