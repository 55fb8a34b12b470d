package io.heraldmq.protocols.openwire;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Outage;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one configured bridge connected. Its state belongs to the engine thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Each attempt ends in onEnded.
public final class Dialler {
  private static final Logger LOG = LoggerFactory.getLogger(Dialler.class);

  // A bridge that ends sooner was most likely refused, and is not tried again any faster.
  private static final long LASTING_NANOS = 5_000_000_000L;
  private static final int MOST_REMEMBERED = 64;

  private record Target(BridgeConfig.Address address, InetSocketAddress resolved) {}

  private final Gateway gateway;
  private final BridgeConfig config;
  private final Executor worker;

  /** By address, so that a broker which stays down costs one line of the log. */
  private final Map<String, String> problems = new HashMap<>();

  private long pauseMillis;
  private @Nullable Outage outage;
  private @Nullable Channel channel;
  private @Nullable Long openedNanos;
  private volatile boolean stopped;

  /**
   * @param worker looks up addresses and does TLS handshakes, either of which may block
   */
  public Dialler(Gateway gateway, BridgeConfig config, Executor worker) {
    this.gateway = gateway;
    this.config = config;
    this.worker = worker;
    pauseMillis = config.backoff().firstMillis();
  }

  /** From any thread, once the engine has started. */
  public void start() {
    worker.execute(this::lookUp);
  }

  /** From any thread. */
  public void stop() {
    stopped = true;
    onLoop(this::endOutage);
    hangUp();
  }

  /** From any thread: ends the present connection, as when its broker is known to have moved. */
  public void hangUp() {
    onLoop(
        () -> {
          if (channel != null) {
            channel.close();
          }
        });
  }

  private void lookUp() {
    List<Target> targets =
        config.addresses().get().stream()
            .map(to -> new Target(to, new InetSocketAddress(to.host(), to.port())))
            .toList();
    onLoop(() -> dial(targets));
  }

  private void dial(List<Target> targets) {
    if (stopped) {
      return;
    }
    Outage down = outage();
    if (!targets.isEmpty() && problems.isEmpty()) {
      down.explain(targets.get(0).address().toString(), "it has not connected yet");
    }
    if (targets.isEmpty()) {
      gateway.loop().executeAfter(pauseMillis, this::start);
      BridgeConfig.Backoff backoff = config.backoff();
      pauseMillis =
          (long) Math.min((double) backoff.longestMillis(), pauseMillis * backoff.multiplier());
      return;
    }
    Target target = targets.get(0);
    if (target.resolved().isUnresolved()) {
      onEnded(targets, "its host name is not known");
      return;
    }
    ChannelFuture attempt = gateway.loop().connect(target.resolved());
    channel = attempt.channel();
    attempt.addListener(
        done -> {
          if (done.isSuccess()) {
            setUp(attempt.channel(), targets);
          } else {
            onEnded(targets, requireNonNullElse(done.cause().getMessage(), "the socket closed"));
          }
        });
  }

  private void setUp(Channel connected, List<Target> targets) {
    BridgeConfig.Address address = targets.get(0).address();
    Tls tls = address.tls();
    if (tls != null) {
      SSLEngine engine = tls.context().createSSLEngine(address.host(), address.port());
      engine.setUseClientMode(true);
      engine.setSSLParameters(tls.parameters());
      connected.pipeline().addLast(new SslHandler(engine, worker));
    }
    new DialledConnection(
            gateway, config, connected, () -> onOpen(address), reason -> onEnded(targets, reason))
        .begin(address.wire());
  }

  private void onOpen(BridgeConfig.Address address) {
    openedNanos = System.nanoTime();
    problems.clear();
    endOutage();
    LOG.info("Bridge {} is connected to {}", config.rules().name(), address);
  }

  private void onEnded(List<Target> targets, String reason) {
    channel = null;
    boolean lasted = openedNanos != null && System.nanoTime() - openedNanos > LASTING_NANOS;
    boolean wasOpen = openedNanos != null;
    openedNanos = null;
    if (lasted) {
      pauseMillis = config.backoff().firstMillis();
    }
    if (problems.size() > MOST_REMEMBERED) {
      problems.clear();
    }
    String address = targets.get(0).address().toString();
    if (stopped) {
      return;
    }
    outage().explain(address, reason);
    if (!reason.equals(problems.put(address, reason))) {
      LOG.warn(
          "Bridge {} {} {}: {}. It keeps trying.",
          config.rules().name(),
          wasOpen ? "has lost" : "cannot connect to",
          address,
          reason);
    }
    dial(targets.subList(1, targets.size()));
  }

  private Outage outage() {
    if (outage == null) {
      outage = gateway.engine().beginOutage(config.rules(), config.duplex());
    }
    return outage;
  }

  private void endOutage() {
    if (outage != null) {
      outage.end();
      outage = null;
    }
  }

  private void onLoop(Runnable task) {
    try {
      gateway.loop().execute(task);
    } catch (RejectedExecutionException loopEnded) {
      stopped = true;
    }
  }
}
