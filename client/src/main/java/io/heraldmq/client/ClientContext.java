package io.heraldmq.client;

import static io.heraldmq.client.Errors.call;
import static io.heraldmq.client.Errors.run;

import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * The simplified API: a session, made when it is first needed, on a connection that closes with the
 * last of its contexts.
 */
class ClientContext implements JMSContext, Transformable {
  private final ClientConnection connection;
  private final AtomicInteger contexts;
  private final int mode;
  private final Object opening = new Object();
  private volatile @Nullable ClientSession session;
  private @Nullable ClientProducer producer;
  private boolean autoStart = true;
  private boolean closed;

  /** A context whose transactions a transaction manager directs. */
  static final class Xa extends ClientContext implements XAJMSContext {
    Xa(ClientConnection connection) {
      super(connection, new AtomicInteger(), SESSION_TRANSACTED);
    }

    @Override
    public JMSContext getContext() {
      return this;
    }

    @Override
    public XAResource getXAResource() {
      return ((XASession) super.session()).getXAResource();
    }
  }

  ClientContext(ClientConnection connection, AtomicInteger contexts, int mode) {
    this.connection = connection;
    this.contexts = contexts;
    this.mode = mode;
    contexts.incrementAndGet();
  }

  static int checked(int mode) {
    return call(() -> ClientConnection.modeOf(mode == SESSION_TRANSACTED, mode));
  }

  private ClientSession session() {
    // Not this context's own lock: a close must get past a thread that waits here for a broker.
    synchronized (opening) {
      checkOpen();
      ClientSession open = session;
      if (open == null) {
        open =
            call(
                () ->
                    this instanceof XAJMSContext
                        ? connection.createXASession()
                        : connection.createSession(mode));
        session = open;
      }
      return open;
    }
  }

  private ClientConnection connection() {
    checkOpen();
    return connection;
  }

  private synchronized void checkOpen() {
    if (closed) {
      throw new IllegalStateRuntimeException("The context is closed");
    }
  }

  private JMSConsumer consumer(Errors.Call<ClientConsumer> maker) {
    var consumer = new ContextConsumer(call(maker));
    if (autoStart) {
      start();
    }
    return consumer;
  }

  @Override
  public JMSContext createContext(int sessionMode) {
    return new ClientContext(connection(), contexts, checked(sessionMode));
  }

  @Override
  public JMSProducer createProducer() {
    ClientSession open = session();
    if (producer == null) {
      producer = call(() -> open.createProducer(null));
    }
    return new ContextProducer(open, producer);
  }

  @Override
  public void close() {
    ClientSession open = session;
    boolean last;
    synchronized (this) {
      last = !closed && contexts.get() == 1;
    }
    // Not under the lock, since a listener that is running may still use this context.
    if (last) {
      // Only the connection's close frees a listener that waits for a broker.
      run(connection::close);
    } else if (open != null) {
      run(open::close);
    }
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    if (contexts.decrementAndGet() == 0 && !last) {
      run(connection::close);
    }
  }

  @Override
  public @Nullable String getClientID() {
    return Errors.callOrNull(connection()::getClientID);
  }

  @Override
  public void setClientID(String clientId) {
    run(() -> connection().setClientID(clientId));
  }

  @Override
  public ConnectionMetaData getMetaData() {
    return call(connection()::getMetaData);
  }

  @Override
  public @Nullable ExceptionListener getExceptionListener() {
    return Errors.callOrNull(connection()::getExceptionListener);
  }

  @Override
  public void setExceptionListener(@Nullable ExceptionListener listener) {
    run(() -> connection().setExceptionListener(listener));
  }

  @Override
  public void start() {
    run(connection()::start);
  }

  @Override
  public void stop() {
    run(connection()::stop);
  }

  @Override
  public void setAutoStart(boolean autoStart) {
    checkOpen();
    this.autoStart = autoStart;
  }

  @Override
  public boolean getAutoStart() {
    checkOpen();
    return autoStart;
  }

  @Override
  public boolean getTransacted() {
    return getSessionMode() == SESSION_TRANSACTED;
  }

  @Override
  public int getSessionMode() {
    checkOpen();
    return mode;
  }

  @Override
  public void acknowledge() {
    run(() -> session().acknowledge(null));
  }

  @Override
  public Message createMessage() {
    return call(session()::createMessage);
  }

  @Override
  public BytesMessage createBytesMessage() {
    return call(session()::createBytesMessage);
  }

  @Override
  public MapMessage createMapMessage() {
    return call(session()::createMapMessage);
  }

  @Override
  public StreamMessage createStreamMessage() {
    return call(session()::createStreamMessage);
  }

  @Override
  public ObjectMessage createObjectMessage() {
    return call(session()::createObjectMessage);
  }

  @Override
  public TextMessage createTextMessage() {
    return call(session()::createTextMessage);
  }

  @Override
  public ObjectMessage createObjectMessage(@Nullable Serializable object) {
    return call(() -> session().createObjectMessage(object));
  }

  @Override
  public TextMessage createTextMessage(@Nullable String text) {
    return call(() -> session().createTextMessage(text));
  }

  @Override
  public void commit() {
    run(session()::commit);
  }

  @Override
  public void rollback() {
    run(session()::rollback);
  }

  @Override
  public void recover() {
    run(session()::recover);
  }

  @Override
  public Queue createQueue(String name) {
    return call(() -> session().createQueue(name));
  }

  @Override
  public Topic createTopic(String name) {
    return call(() -> session().createTopic(name));
  }

  @Override
  public TemporaryQueue createTemporaryQueue() {
    return call(session()::createTemporaryQueue);
  }

  @Override
  public TemporaryTopic createTemporaryTopic() {
    return call(session()::createTemporaryTopic);
  }

  @Override
  public void unsubscribe(String name) {
    run(() -> session().unsubscribe(name));
  }

  @Override
  public QueueBrowser createBrowser(Queue queue) {
    return call(() -> session().createBrowser(queue));
  }

  @Override
  public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
    return call(() -> session().createBrowser(queue, selector));
  }

  @Override
  public JMSConsumer createConsumer(Destination destination) {
    return consumer(() -> session().createConsumer(destination));
  }

  @Override
  public JMSConsumer createConsumer(Destination destination, @Nullable String selector) {
    return consumer(() -> session().createConsumer(destination, selector));
  }

  @Override
  public JMSConsumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) {
    return consumer(() -> session().createConsumer(destination, selector, noLocal));
  }

  @Override
  public JMSConsumer createDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createDurableConsumer(topic, name));
  }

  @Override
  public JMSConsumer createDurableConsumer(
      Topic topic, String name, @Nullable String selector, boolean noLocal) {
    return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
  }

  @Override
  public JMSConsumer createSharedConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedConsumer(topic, name));
  }

  @Override
  public JMSConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) {
    return consumer(() -> session().createSharedConsumer(topic, name, selector));
  }

  @Override
  public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name));
  }

  @Override
  public JMSConsumer createSharedDurableConsumer(
      Topic topic, String name, @Nullable String selector) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
  }

  @Override
  public void setTransformer(@Nullable MessageTransformer transformer) {
    session().setTransformer(transformer);
  }

  @Override
  public @Nullable MessageTransformer getTransformer() {
    return session().getTransformer();
  }
}
