package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.client.SessionFactories.Domain;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TransactionId;
import io.heraldmq.openwire.ConsumerControl;
import io.heraldmq.openwire.DestinationInfo;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.TransactionInfo;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicSession;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A connection. Until its first use it may be given a client ID, which is part of the login. So it
 * logs in only then, or else logs in again.
 */
final class ClientConnection implements HeraldConnection, XAQueueConnection, XATopicConnection {
  final String id = "ID:herald-" + UUID.randomUUID();
  final Settings settings;
  final Link link;
  final Trust trust;
  final BlobStore blobs;
  final Map<ConsumerId, Subscription> subscriptions = new ConcurrentHashMap<>();

  /** The XA branches that its sessions have worked in, until they end. */
  final Map<TransactionId, Work> branches = new ConcurrentHashMap<>();

  private final @Nullable String userName;
  private final @Nullable String password;
  private final Receiver receiver;
  private final Notices notices = new Notices();
  private final Set<ClientSession> sessions = ConcurrentHashMap.newKeySet();
  private final Set<Destination> temporaries = ConcurrentHashMap.newKeySet();
  private final AtomicLong lastNumber = new AtomicLong();
  private final Object loggingIn = new Object();
  private final Object loggingOut = new Object();
  private volatile @Nullable String clientId;
  private volatile @Nullable MessageTransformer transformer;
  private boolean loggedIn;
  private volatile boolean used;
  private volatile boolean closed;
  private boolean started;

  ClientConnection(
      Settings settings,
      @Nullable String userName,
      @Nullable String password,
      Trust trust,
      @Nullable SSLContext tls) {
    this.settings = settings;
    this.userName = userName;
    this.password = password;
    this.trust = trust;
    blobs = new BlobStore(settings.sending().uploadUrl());
    clientId = settings.clientId();
    link = new Link(settings);
    receiver = new Receiver(settings, tls, link, new Arrivals());
  }

  static JMSException noServerFacilities() {
    return new JMSException("The optional application server facilities are not supported");
  }

  void connect() throws JMSException {
    receiver.start();
    // With failover there may be no broker yet to check the password.
    if (settings.failover() == null && (userName != null || password != null)) {
      try {
        logIn(requireNonNullElse(clientId, id));
      } catch (JMSException e) {
        close();
        throw e;
      }
    }
  }

  /** For the names of its sessions, producers, consumers, transactions and temporaries. */
  long nextNumber() {
    return lastNumber.incrementAndGet();
  }

  TransactionInfo step(@Nullable TransactionId transaction, TransactionInfo.Type type) {
    return new TransactionInfo(link.nextId(), true, id, transaction, type);
  }

  @Override
  public @Nullable String getClientID() throws JMSException {
    checkOpen();
    return clientId;
  }

  @Override
  public void setClientID(@Nullable String wanted) throws JMSException {
    synchronized (loggingIn) {
      checkOpen();
      if (clientId != null || used) {
        throw new IllegalStateException("A client ID can be set only once, before any other use");
      } else if (wanted == null || wanted.isEmpty()) {
        throw new InvalidClientIDException("A client ID must not be empty");
      }
      if (loggedIn) {
        link.remove(new RemoveInfo.Connection(id), RemoveInfo.UNKNOWN, true);
        loggedIn = false;
      }
      logIn(wanted);
      clientId = wanted;
      used = true;
    }
  }

  private void use() throws JMSException {
    checkOpen();
    if (!used) {
      synchronized (loggingIn) {
        if (!loggedIn) {
          logIn(requireNonNullElse(clientId, id));
        }
        used = true;
      }
    }
  }

  private void logIn(String as) throws JMSException {
    link.open(
        id,
        Link.login(link.nextId(), id, as, userName, password, settings.failover() != null, false));
    loggedIn = true;
  }

  @Override
  public ClientSession createSession() throws JMSException {
    return createSession(Session.AUTO_ACKNOWLEDGE);
  }

  @Override
  public ClientSession createSession(int mode) throws JMSException {
    return createSession(mode == Session.SESSION_TRANSACTED, mode);
  }

  @Override
  public ClientSession createSession(boolean transacted, int mode) throws JMSException {
    return open(new ClientSession(this, modeOf(transacted, mode), Domain.ANY));
  }

  @Override
  public QueueSession createQueueSession(boolean transacted, int mode) throws JMSException {
    return open(new ClientSession(this, modeOf(transacted, mode), Domain.QUEUES));
  }

  @Override
  public TopicSession createTopicSession(boolean transacted, int mode) throws JMSException {
    return open(new ClientSession(this, modeOf(transacted, mode), Domain.TOPICS));
  }

  @Override
  public ClientSession.Xa createXASession() throws JMSException {
    return open(new ClientSession.Xa(this, Domain.ANY));
  }

  @Override
  public XAQueueSession createXAQueueSession() throws JMSException {
    return open(new ClientSession.Xa(this, Domain.QUEUES));
  }

  @Override
  public XATopicSession createXATopicSession() throws JMSException {
    return open(new ClientSession.Xa(this, Domain.TOPICS));
  }

  static int modeOf(boolean transacted, int mode) throws JMSException {
    if (!transacted
        && (mode < Session.AUTO_ACKNOWLEDGE || mode > HeraldSession.INDIVIDUAL_ACKNOWLEDGE)) {
      throw new JMSException("There is no acknowledgement mode " + mode);
    }
    return transacted ? Session.SESSION_TRANSACTED : mode;
  }

  private <T extends ClientSession> T open(T session) throws JMSException {
    use();
    session.open();
    synchronized (this) {
      checkOpen();
      sessions.add(session);
      session.inbox.setStarted(started);
    }
    return session;
  }

  void onClosed(ClientSession session) {
    sessions.remove(session);
  }

  NamedDestination destination(Destination wire) {
    return NamedDestination.of(wire, this);
  }

  NamedDestination createTemporary(Destination.Kind kind) throws JMSException {
    var wire = new Destination(kind, id + ":" + nextNumber());
    link.open(wire, change(wire, DestinationInfo.Operation.ADD));
    temporaries.add(wire);
    return destination(wire);
  }

  void deleteTemporary(Destination wire) throws JMSException {
    if (!isOwn(wire)) {
      throw new InvalidDestinationException("Only its own connection can delete " + wire);
    } else if (subscriptions.values().stream()
        .anyMatch(each -> each.inUse && each.details.destination().equals(wire))) {
      throw new JMSException(wire + " still has a consumer");
    } else if (!closed && temporaries.contains(wire)) {
      for (Subscription each : subscriptions.values()) {
        if (each.details.destination().equals(wire)) {
          each.session.remove(each);
        }
      }
      link.call(change(wire, DestinationInfo.Operation.REMOVE));
      link.forget(wire);
      temporaries.remove(wire);
    }
  }

  Destination checkExists(Destination wire) throws JMSException {
    if (wire.isTemporary() && isOwn(wire) && !temporaries.contains(wire)) {
      throw new InvalidDestinationException(wire + " has been deleted");
    }
    return wire;
  }

  void checkReadable(Destination wire) throws JMSException {
    if (checkExists(wire).isTemporary() && !isOwn(wire)) {
      throw new InvalidDestinationException("Only its own connection can read " + wire);
    }
  }

  private boolean isOwn(Destination temporary) {
    return temporary.name().startsWith(id);
  }

  private DestinationInfo change(Destination wire, DestinationInfo.Operation operation) {
    return new DestinationInfo(link.nextId(), true, id, wire, operation, 0, List.of());
  }

  @Override
  public void start() throws JMSException {
    use();
    setStarted(true);
  }

  @Override
  public void stop() throws JMSException {
    checkOpen();
    if (sessions.stream().anyMatch(session -> session.inbox.isListenerThread())) {
      throw new IllegalStateException("A listener must not stop its own connection");
    }
    setStarted(false);
    for (ClientSession session : sessions) {
      session.inbox.awaitIdle();
    }
  }

  private synchronized void setStarted(boolean started) {
    this.started = started;
    sessions.forEach(session -> session.inbox.setStarted(started));
  }

  @Override
  public void close() throws JMSException {
    for (ClientSession session : sessions) {
      session.checkNotInListener();
    }
    // A close must finish even on a thread that was told to stop.
    boolean interrupted = Thread.interrupted();
    try {
      link.onClosing();
      setStarted(false);
      // A listener that is running may use the whole connection until it returns.
      for (ClientSession session : sessions) {
        session.inbox.awaitIdle();
      }
      synchronized (this) {
        closed = true;
      }
      for (ClientSession session : sessions) {
        session.close();
      }
      // A second close must not cut the socket while the first waits for the broker.
      synchronized (loggingOut) {
        link.sayGoodbye(id);
      }
    } finally {
      receiver.stop();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Tells the application of trouble that no call of its own can be blamed for. */
  void report(JMSException problem) {
    notices.report(problem);
  }

  @Override
  public @Nullable ExceptionListener getExceptionListener() throws JMSException {
    checkOpen();
    return notices.exceptionListener;
  }

  @Override
  public void setExceptionListener(@Nullable ExceptionListener listener) throws JMSException {
    checkOpen();
    notices.exceptionListener = listener;
  }

  @Override
  public void setOutageListener(@Nullable OutageListener listener) {
    notices.outageListener = listener;
  }

  @Override
  public EventSubscription subscribeToEvents(
      String topics, long afterSequence, Consumer<BrokerEvent> listener) throws JMSException {
    return EventFeed.open(createSession(), topics, afterSequence, listener);
  }

  @Override
  public void setTransformer(@Nullable MessageTransformer transformer) {
    this.transformer = transformer;
  }

  @Override
  public @Nullable MessageTransformer getTransformer() {
    return transformer;
  }

  @Override
  public ConnectionMetaData getMetaData() throws JMSException {
    checkOpen();
    return new MetaData();
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      jakarta.jms.Destination destination, String selector, ServerSessionPool pool, int most)
      throws JMSException {
    throw noServerFacilities();
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Queue queue, String selector, ServerSessionPool pool, int most) throws JMSException {
    throw noServerFacilities();
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Topic topic, String selector, ServerSessionPool pool, int most) throws JMSException {
    throw noServerFacilities();
  }

  @Override
  public ConnectionConsumer createSharedConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int most)
      throws JMSException {
    throw noServerFacilities();
  }

  @Override
  public ConnectionConsumer createDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int most)
      throws JMSException {
    throw noServerFacilities();
  }

  @Override
  public ConnectionConsumer createSharedDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int most)
      throws JMSException {
    throw noServerFacilities();
  }

  private void checkOpen() throws JMSException {
    if (closed) {
      throw new IllegalStateException("The connection is closed");
    }
  }

  private final class Arrivals implements Receiver.Listener {
    @Override
    public void onDispatches(List<MessageDispatch> run, FrameWriter origin) {
      Subscription target = subscriptions.get(run.get(0).consumerId());
      if (target != null) {
        target.session.inbox.onDispatches(target, run, origin);
      }
    }

    @Override
    public void onControl(ConsumerControl control) {
      Subscription target = subscriptions.get(control.consumerId());
      if (target != null && control.close()) {
        link.forget(control.consumerId());
        target.session.remove(target);
        report(
            new IllegalStateException(
                "The broker closed a consumer of " + target.terms.destination()));
      } else if (target != null) {
        target.session.inbox.setPrefetch(target, control.prefetch());
      }
    }

    @Override
    public void onError(Failure failure) {
      report(Errors.of(failure));
    }

    @Override
    public void onInterrupted() {
      sessions.forEach(session -> session.inbox.onInterrupted());
      notices.tell(OutageListener::onInterrupted);
    }

    @Override
    public void onConnected(boolean again) {
      sessions.forEach(session -> session.inbox.wake());
      if (again) {
        notices.tell(OutageListener::onResumed);
      }
    }

    @Override
    public void onFailed(JMSException cause) {
      sessions.forEach(session -> session.inbox.wake());
      if (!link.isClosing()) {
        report(cause);
      }
    }
  }
}
