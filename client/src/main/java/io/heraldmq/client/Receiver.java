package io.heraldmq.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.openwire.BrokerInfo;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ConnectionControl;
import io.heraldmq.openwire.ConnectionError;
import io.heraldmq.openwire.ConsumerControl;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.KeepAliveInfo;
import io.heraldmq.openwire.MalformedFrameException;
import io.heraldmq.openwire.MessageDispatch;
import io.heraldmq.openwire.Reply;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A connection's own thread. It reads each socket until that breaks, and then finds the next. */
final class Receiver {
  /** Called on this thread, which must not be held up. */
  interface Listener {
    /** A run of dispatches to one consumer. The list is reused. */
    void onDispatches(List<MessageDispatch> run, FrameWriter origin);

    void onControl(ConsumerControl control);

    void onError(Failure failure);

    void onInterrupted();

    void onConnected(boolean again);

    void onFailed(JMSException cause);
  }

  // A broker that accepts sockets only to drop them must not be called in a tight loop.
  private static final long STEADY_MILLIS = 1_000;

  private final Settings settings;
  private final @Nullable SSLContext tls;
  private final Link link;
  private final Listener listener;
  private final List<MessageDispatch> run = new ArrayList<>();
  private final List<Reply> replies = new ArrayList<>();
  private List<Address> learned = List.of();
  private Transport transport;
  private boolean stopped;

  Receiver(Settings settings, @Nullable SSLContext tls, Link link, Listener listener) {
    this.settings = settings;
    this.tls = tls;
    this.link = link;
    this.listener = listener;
    transport = new Transport(settings.addresses().get(0));
  }

  /** With failover it returns at once, and the first command waits for a broker. */
  void start() throws JMSException {
    Settings.Failover failover = settings.failover();
    Errors.Action work;
    if (failover == null) {
      Transport.Open open = transport.open(tls);
      link.onConnected(open);
      work =
          () -> {
            throw serve(open);
          };
    } else {
      work = () -> keepConnected(failover);
    }
    var thread = new Thread(() -> runUntilFailure(work), "herald-client-reader");
    thread.setDaemon(settings.daemon());
    thread.start();
  }

  synchronized void stop() {
    stopped = true;
    transport.close();
    notifyAll();
  }

  private void runUntilFailure(Errors.Action work) {
    JMSException cause = new JMSException("The connection was closed");
    try {
      work.run();
    } catch (JMSException e) {
      cause = e;
    } catch (RuntimeException | Error e) {
      cause = transport.broken(e);
    }
    link.onFailed(cause);
    listener.onFailed(cause);
  }

  private void keepConnected(Settings.Failover failover) throws JMSException {
    boolean again = false;
    long failures = 0;
    while (pause(failures == 0 ? 0 : failover.backoff().pauseMillis(failures))) {
      Transport.Open open;
      try {
        open = openAny(failover);
      } catch (JMSException e) {
        if (++failures >= (again ? failover.backoff().mostTries() : failover.startupTries())) {
          throw e;
        }
        continue;
      }
      var steady = new Deadline(STEADY_MILLIS);
      link.onConnected(open);
      listener.onConnected(again);
      again = true;
      JMSException cause = serve(open);
      failures = steady.hasPassed() ? 0 : failures + 1;
      if (link.isClosing() || failures >= failover.backoff().mostTries()) {
        throw cause;
      }
      link.onInterrupted(cause);
      listener.onInterrupted();
    }
  }

  private Transport.Open openAny(Settings.Failover failover) throws JMSException {
    Set<Address> known = new LinkedHashSet<>(settings.addresses());
    known.addAll(learned);
    List<Address> addresses = new ArrayList<>(known);
    if (failover.random()) {
      Collections.shuffle(addresses);
    }
    JMSException last = null;
    for (Address address : addresses) {
      try {
        return choose(address).open(tls);
      } catch (JMSException e) {
        last = e;
      }
    }
    throw requireNonNull(last);
  }

  private synchronized Transport choose(Address address) {
    transport = new Transport(address);
    if (stopped) {
      transport.close();
    }
    return transport;
  }

  /** False once it is stopped. */
  private synchronized boolean pause(long millis) throws JMSException {
    for (var deadline = new Deadline(millis); !stopped && !deadline.hasPassed(); ) {
      Deadline.await(this, deadline.nanosLeft());
    }
    return !stopped;
  }

  /** Returns why the socket broke. Throws what another socket would not mend. */
  private JMSException serve(Transport.Open open) throws JMSException {
    try {
      while (true) {
        for (Command command; (command = open.reader().poll(open.codec())) != null; ) {
          handle(command, open.writer());
        }
        handOver(open.writer());
        open.reader().fill();
      }
    } catch (IOException | MalformedFrameException e) {
      return transport.broken(e);
    } finally {
      run.clear();
      replies.clear();
      open.writer().close();
      transport.close();
    }
  }

  private void handle(Command command, FrameWriter writer) throws JMSException {
    if (command instanceof MessageDispatch dispatch) {
      if (!run.isEmpty() && !run.get(0).consumerId().equals(dispatch.consumerId())) {
        handOver(writer);
      }
      run.add(dispatch);
    } else if (command instanceof Reply reply) {
      replies.add(reply);
    } else if (command instanceof KeepAliveInfo && command.responseRequired()) {
      writer.append(new KeepAliveInfo());
      writer.flushSoon();
    } else if (command instanceof ConsumerControl control) {
      listener.onControl(control);
    } else if (command instanceof ConnectionError error) {
      listener.onError(error.failure());
    } else if (command instanceof BrokerInfo info) {
      link.onBrokerInfo(info);
    } else if (command instanceof ConnectionControl control) {
      learn(requireNonNullElse(control.connectedBrokers(), ""));
    }
  }

  private void handOver(FrameWriter writer) throws JMSException {
    if (!run.isEmpty()) {
      listener.onDispatches(run, writer);
      run.clear();
    }
    if (!replies.isEmpty()) {
      JMSException refused = link.onReplies(replies);
      replies.clear();
      if (refused != null) {
        throw refused;
      }
    }
  }

  /** A broker may name others, but cannot choose their options, switch TLS off or name a vm://. */
  private void learn(String urls) {
    Settings.Failover failover = settings.failover();
    if (failover == null || !failover.learnsBrokers() || urls.isBlank()) {
      return;
    }
    List<Address> named = new ArrayList<>();
    for (String url : urls.split(",", -1)) {
      try {
        named.add(Address.of(url.split("\\?", 2)[0], transport.address.tuning()));
      } catch (IllegalArgumentException e) {
        Errors.log("The broker named another at an address that cannot be used", e);
      }
    }
    learned =
        named.stream()
            .filter(other -> other.tls() == transport.address.tls() && !other.isEmbedded())
            .toList();
  }
}
