package io.heraldmq.client;

import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueConnectionFactory;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicConnectionFactory;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Makes connections to Herald, or to ActiveMQ Classic.
 *
 * <pre>{@code
 * var factory = new HeraldConnectionFactory("tcp://localhost:61616");
 * try (JMSContext context = factory.createContext()) {
 *   context.createProducer().send(context.createQueue("orders"), "hello");
 * }
 * }</pre>
 *
 * <p>Set it up before it is shared between threads. A connection keeps the settings that the
 * factory had when it was made. A wrong password is reported when the connection is made, or with
 * {@code failover:} at its first use.
 */
public final class HeraldConnectionFactory
    implements QueueConnectionFactory,
        TopicConnectionFactory,
        XAQueueConnectionFactory,
        XATopicConnectionFactory,
        Transformable,
        Referenceable,
        Serializable {
  private static final long serialVersionUID = 1;

  /** As it was given. */
  private final String url;

  /** Null to take the URL's. */
  private @Nullable String userName;

  /** That user's. */
  private @Nullable String password;

  /** Whose objects may be read. */
  private Trust trust = Trust.USUAL;

  private transient @Nullable SSLContext sslContext;
  private transient @Nullable MessageTransformer transformer;

  /**
   * Makes a factory. Nothing is connected yet.
   *
   * @param url {@code tcp://HOST:PORT}, {@code ssl://HOST:PORT}, {@code vm://NAME} or {@code
   *     failover:(URL,URL)}, with any options after a question mark
   * @throws IllegalArgumentException if the URL is malformed, or has an unknown or wrong option
   */
  public HeraldConnectionFactory(String url) {
    Settings.of(url);
    this.url = url;
  }

  /** Sets the login of connections that are given none, in place of the URL's. */
  public void setCredentials(@Nullable String userName, @Nullable String password) {
    this.userName = userName;
    this.password = password;
  }

  /**
   * Sets the packages, with those beneath them, whose classes may be read from a received object
   * message. Strings, boxed primitives and arrays of them always may; {@code *} trusts all.
   */
  public void setTrustedPackages(List<String> packages) {
    trust = new Trust(List.copyOf(packages));
  }

  /**
   * Sets the keys and trust for {@code ssl://}. Null is the JVM's default. It is not serialized.
   */
  public void setSslContext(@Nullable SSLContext sslContext) {
    this.sslContext = sslContext;
  }

  /** Sets the transformer that connections start with. It is not serialized. */
  @Override
  public void setTransformer(@Nullable MessageTransformer transformer) {
    this.transformer = transformer;
  }

  @Override
  public @Nullable MessageTransformer getTransformer() {
    return transformer;
  }

  @Override
  public HeraldConnection createConnection() throws JMSException {
    return connect(null, null);
  }

  @Override
  public HeraldConnection createConnection(@Nullable String user, @Nullable String secret)
      throws JMSException {
    return connect(user, secret);
  }

  @Override
  public QueueConnection createQueueConnection() throws JMSException {
    return connect(null, null);
  }

  @Override
  public QueueConnection createQueueConnection(@Nullable String user, @Nullable String secret)
      throws JMSException {
    return connect(user, secret);
  }

  @Override
  public TopicConnection createTopicConnection() throws JMSException {
    return connect(null, null);
  }

  @Override
  public TopicConnection createTopicConnection(@Nullable String user, @Nullable String secret)
      throws JMSException {
    return connect(user, secret);
  }

  @Override
  public XAConnection createXAConnection() throws JMSException {
    return connect(null, null);
  }

  @Override
  public XAConnection createXAConnection(@Nullable String user, @Nullable String secret)
      throws JMSException {
    return connect(user, secret);
  }

  @Override
  public XAQueueConnection createXAQueueConnection() throws JMSException {
    return connect(null, null);
  }

  @Override
  public XAQueueConnection createXAQueueConnection(@Nullable String user, @Nullable String secret)
      throws JMSException {
    return connect(user, secret);
  }

  @Override
  public XATopicConnection createXATopicConnection() throws JMSException {
    return connect(null, null);
  }

  @Override
  public XATopicConnection createXATopicConnection(@Nullable String user, @Nullable String secret)
      throws JMSException {
    return connect(user, secret);
  }

  @Override
  public JMSContext createContext() {
    return createContext(null, null);
  }

  @Override
  public JMSContext createContext(int mode) {
    return createContext(null, null, mode);
  }

  @Override
  public JMSContext createContext(@Nullable String user, @Nullable String secret) {
    return createContext(user, secret, JMSContext.AUTO_ACKNOWLEDGE);
  }

  @Override
  public JMSContext createContext(@Nullable String user, @Nullable String secret, int mode) {
    int checked = ClientContext.checked(mode);
    return new ClientContext(
        Errors.call(() -> connect(user, secret)), new AtomicInteger(), checked);
  }

  @Override
  public XAJMSContext createXAContext() {
    return createXAContext(null, null);
  }

  @Override
  public XAJMSContext createXAContext(@Nullable String user, @Nullable String secret) {
    return new ClientContext.Xa(Errors.call(() -> connect(user, secret)));
  }

  /** Returns the URL and the trusted packages, but not what {@link #setCredentials} was given. */
  @Override
  public Reference getReference() {
    Reference reference = HeraldContextFactory.reference(this, "brokerURL", url);
    reference.add(new StringRefAddr("trustedPackages", String.join(",", trust.packages())));
    return reference;
  }

  private ClientConnection connect(@Nullable String user, @Nullable String secret)
      throws JMSException {
    Settings settings = Settings.of(url);
    ClientConnection connection;
    if (user != null || secret != null) {
      connection = new ClientConnection(settings, user, secret, trust, sslContext);
    } else if (userName != null) {
      connection = new ClientConnection(settings, userName, password, trust, sslContext);
    } else {
      connection =
          new ClientConnection(
              settings, settings.userName(), settings.password(), trust, sslContext);
    }
    connection.setTransformer(transformer);
    connection.connect();
    return connection;
  }
}
