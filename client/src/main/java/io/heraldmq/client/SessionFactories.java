package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Blob;
import io.heraldmq.message.Destination.Kind;
import io.heraldmq.openwire.RemoveSubscriptionInfo;
import io.heraldmq.openwire.SharedName;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The session's many ways to make a message, destination, producer or consumer, in terms of few.
 */
abstract class SessionFactories implements HeraldSession, QueueSession, TopicSession {
  /** The interfaces from before JMS 1.1 refuse what belongs to the other kind of destination. */
  enum Domain {
    ANY,
    QUEUES,
    TOPICS
  }

  // As with the stock client, the name of a temporary destination leads back to it.
  private static final String TEMPORARY = "ID:";

  final ClientConnection connection;
  private final Domain domain;

  SessionFactories(ClientConnection connection, Domain domain) {
    this.connection = connection;
    this.domain = domain;
  }

  abstract void checkOpen() throws JMSException;

  abstract ClientProducer produce(@Nullable NamedDestination destination) throws JMSException;

  abstract ClientConsumer consume(Terms terms) throws JMSException;

  abstract QueueBrowser browse(Terms terms) throws JMSException;

  @Override
  public Message createMessage() throws JMSException {
    return made(new ClientMessage());
  }

  @Override
  public BytesMessage createBytesMessage() throws JMSException {
    return made(new BytesContent());
  }

  @Override
  public MapMessage createMapMessage() throws JMSException {
    return made(new MapContent());
  }

  @Override
  public StreamMessage createStreamMessage() throws JMSException {
    return made(new StreamContent());
  }

  @Override
  public ObjectMessage createObjectMessage() throws JMSException {
    return made(new ObjectContent(connection.trust));
  }

  @Override
  public ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
    ObjectMessage message = createObjectMessage();
    message.setObject(object);
    return message;
  }

  @Override
  public TextMessage createTextMessage() throws JMSException {
    return made(new TextContent());
  }

  @Override
  public TextMessage createTextMessage(@Nullable String text) throws JMSException {
    TextMessage message = createTextMessage();
    message.setText(text);
    return message;
  }

  @Override
  public BlobMessage createBlobMessage(URI url) throws JMSException {
    return made(new BlobContent(connection.blobs, new Blob(url.toString(), null, false)));
  }

  @Override
  public BlobMessage createBlobMessage(Path file) throws JMSException {
    return made(BlobContent.toUpload(connection.blobs, () -> Files.newInputStream(file)));
  }

  @Override
  public BlobMessage createBlobMessage(InputStream content) throws JMSException {
    return made(BlobContent.toUpload(connection.blobs, BlobContent.once(content)));
  }

  @Override
  public Queue createQueue(String name) throws JMSException {
    require(Domain.QUEUES);
    return named(name).startsWith(TEMPORARY)
        ? new Temporary.OfQueue(name, connection)
        : new HeraldQueue(name);
  }

  @Override
  public Topic createTopic(String name) throws JMSException {
    require(Domain.TOPICS);
    return named(name).startsWith(TEMPORARY)
        ? new Temporary.OfTopic(name, connection)
        : new HeraldTopic(name);
  }

  @Override
  public TemporaryQueue createTemporaryQueue() throws JMSException {
    require(Domain.QUEUES);
    return (TemporaryQueue) connection.createTemporary(Kind.TEMPORARY_QUEUE);
  }

  @Override
  public TemporaryTopic createTemporaryTopic() throws JMSException {
    require(Domain.TOPICS);
    return (TemporaryTopic) connection.createTemporary(Kind.TEMPORARY_TOPIC);
  }

  @Override
  public ClientProducer createProducer(@Nullable Destination destination) throws JMSException {
    return produce(destination == null ? null : NamedDestination.of(destination));
  }

  @Override
  public QueueSender createSender(@Nullable Queue queue) throws JMSException {
    return createProducer(queue);
  }

  @Override
  public TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
    return createProducer(topic);
  }

  @Override
  public ClientConsumer createConsumer(Destination destination) throws JMSException {
    return createConsumer(destination, null);
  }

  @Override
  public ClientConsumer createConsumer(Destination destination, @Nullable String selector)
      throws JMSException {
    return createConsumer(destination, selector, false);
  }

  @Override
  public ClientConsumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) throws JMSException {
    return consume(new Terms(NamedDestination.of(destination), selector, null, noLocal, false));
  }

  @Override
  public QueueReceiver createReceiver(Queue queue) throws JMSException {
    return createConsumer(queue);
  }

  @Override
  public QueueReceiver createReceiver(Queue queue, @Nullable String selector) throws JMSException {
    return createConsumer(queue, selector);
  }

  @Override
  public TopicSubscriber createSubscriber(Topic topic) throws JMSException {
    return createConsumer(topic);
  }

  @Override
  public TopicSubscriber createSubscriber(Topic topic, @Nullable String selector, boolean noLocal)
      throws JMSException {
    return createConsumer(topic, selector, noLocal);
  }

  @Override
  public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
    return createDurableConsumer(topic, name);
  }

  @Override
  public TopicSubscriber createDurableSubscriber(
      Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
    return createDurableConsumer(topic, name, selector, noLocal);
  }

  @Override
  public ClientConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
    return createDurableConsumer(topic, name, null, false);
  }

  @Override
  public ClientConsumer createDurableConsumer(
      Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
    require(Domain.TOPICS);
    var terms = new Terms(NamedDestination.of(topic), selector, named(name), noLocal, false);
    if (connection.getClientID() == null) {
      throw new IllegalStateException("An unshared durable subscription needs a client ID");
    }
    return consume(terms);
  }

  @Override
  public ClientConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
    return createSharedConsumer(topic, name, null);
  }

  @Override
  public ClientConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector)
      throws JMSException {
    return share(topic, name, selector, false);
  }

  @Override
  public ClientConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
    return createSharedDurableConsumer(topic, name, null);
  }

  @Override
  public ClientConsumer createSharedDurableConsumer(
      Topic topic, String name, @Nullable String selector) throws JMSException {
    return share(topic, name, selector, true);
  }

  @Override
  public void unsubscribe(String name) throws JMSException {
    require(Domain.TOPICS);
    String clientId = connection.getClientID();
    String wireName =
        clientId == null ? new SharedName(true, true, named(name)).toString() : named(name);
    Link link = connection.link;
    link.call(
        new RemoveSubscriptionInfo(
            link.nextId(),
            true,
            connection.id,
            wireName,
            requireNonNullElse(clientId, connection.id)));
  }

  @Override
  public QueueBrowser createBrowser(Queue queue) throws JMSException {
    return createBrowser(queue, null);
  }

  @Override
  public QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
    require(Domain.QUEUES);
    return browse(new Terms(NamedDestination.of(queue), selector, null, false, true));
  }

  private ClientConsumer share(Topic topic, String name, @Nullable String selector, boolean durable)
      throws JMSException {
    require(Domain.TOPICS);
    if (!connection.link.isHerald()) {
      throw new JMSException("Shared subscriptions need a Herald broker");
    }
    var shared = new SharedName(durable, connection.getClientID() == null, named(name));
    return consume(
        new Terms(NamedDestination.of(topic), selector, shared.toString(), false, false));
  }

  private void require(Domain needed) throws JMSException {
    checkOpen();
    if (domain != Domain.ANY && domain != needed) {
      throw new IllegalStateException(
          "This session is only for " + domain.name().toLowerCase(Locale.ROOT));
    }
  }

  private <T> T made(T message) throws JMSException {
    checkOpen();
    return message;
  }

  private static String named(@Nullable String name) throws InvalidDestinationException {
    if (name == null || name.isBlank()) {
      throw new InvalidDestinationException("The name must not be empty");
    }
    return name;
  }
}
