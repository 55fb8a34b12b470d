package io.heraldmq.server;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.Clock;
import io.heraldmq.engine.Engine;
import io.heraldmq.engine.Host;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.Logins;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.protocols.openwire.Dialler;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConnectorConfig;
import io.heraldmq.store.StoreThreads;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.LocalDisk;
import io.heraldmq.store.log.SharedLog;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running engine with its protocols and bridges. Any thread may use it. */
public final class Broker implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

  private final BrokerConfig config;
  private final EngineLoop loop;

  /** Null on a node of a cluster, where they are the node's. */
  private final @Nullable Premises premises;

  private final Workers workers = new Workers();
  private final List<Listener.Protocol> protocols = new ArrayList<>();
  private final List<Dialler> diallers = new ArrayList<>();
  private final ChannelGroup accepted =
      new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);

  /** Completes when the engine will do no more: with the reason, if it failed. */
  private final CompletableFuture<Optional<String>> engineEnded = new CompletableFuture<>();

  private final List<ConnectorConfig> connectors;
  private List<String> urls = List.of();
  private @Nullable Gateway gateway;
  private @Nullable BrokerHttp http;
  private boolean serving;
  private boolean finishing;
  private boolean closed;

  private Broker(BrokerConfig config, @Nullable Premises premises, @Nullable EngineLoop nodeLoop) {
    this.config = config;
    this.premises = premises;
    connectors = new ArrayList<>(config.connectors());
    loop = nodeLoop == null ? new EngineLoop(this::onFailure) : nodeLoop.fork(this::onFailure);
  }

  /** Returns once clients can connect. While another broker has the data folder, it stands by. */
  public static Broker start(BrokerConfig config) throws StartException {
    return start(config, null);
  }

  /** Also serves on a port from {@link BrokerHttp#open}, which it does not close. */
  public static Broker start(BrokerConfig config, @Nullable HttpPort port) throws StartException {
    if (config.cluster() != null) {
      throw new StartException("A config with a <cluster> needs herald start", null);
    }
    Premises premises = Premises.claim(config, port);
    var broker = new Broker(config, premises, null);
    try {
      broker.openAlone(premises, port);
      return broker;
    } catch (StartException | RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  /**
   * Starts a broker for a node that has come to lead a group. The node brings it its clients.
   *
   * @param onStart runs on the engine's thread, before any client
   */
  public static Broker lead(
      BrokerConfig config, Seat seat, @Nullable HttpPort port, Consumer<Gateway> onStart)
      throws StartException {
    var broker = new Broker(config, null, seat.loop());
    try {
      broker.openOn(seat, port, onStart);
      return broker;
    } catch (StartException | RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  @Override
  public List<String> urls() {
    return urls;
  }

  /** Those that have a port, in the order of {@link #urls}. */
  public List<ConnectorConfig> connectors() {
    return List.copyOf(connectors);
  }

  /** The engine and its thread, for what is built on top of a broker. */
  public Gateway gateway() {
    return requireNonNull(gateway);
  }

  /** Completes, perhaps on the engine's thread, once the engine will do no more. */
  public CompletionStage<Optional<String>> ended() {
    return engineEnded.minimalCompletionStage();
  }

  /** On the engine's thread: serves a socket that came to the connector with this index. */
  public void accept(int connector, Channel channel, String listenerUrl) {
    accepted.add(channel);
    protocols.get(connector).setUp(channel, listenerUrl);
  }

  /** Returns once the config's policies, users and grants are in force, or the engine has ended. */
  public boolean reconfigure(BrokerConfig next) {
    return await(() -> apply(next));
  }

  @Override
  public Optional<String> awaitStop() {
    Optional<String> failure = engineEnded.join();
    close();
    return failure;
  }

  /** Disconnects the clients and makes everything durable. */
  public synchronized CompletableFuture<Optional<String>> finish() {
    if (!finishing) {
      finishing = true;
      diallers.forEach(Dialler::stop);
      if (http != null) {
        http.stop();
      }
      if (gateway != null && gateway.logins() != null) {
        gateway.logins().shutDown();
      }
      if (serving) {
        loop.execute(() -> gateway().engine().stop(() -> engineEnded.complete(Optional.empty())));
      } else {
        engineEnded.complete(Optional.empty());
      }
    }
    return engineEnded.copy();
  }

  /** On a node it does not wait for a commit, which a deposed leader would never get. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (premises != null) {
      premises.shut();
    }
    CompletableFuture<Optional<String>> finished = finish();
    if (premises == null) {
      loop.shutDown();
      engineEnded.complete(Optional.empty());
      var unused = accepted.close();
    }
    boolean failed = finished.join().isPresent();
    // No thread may still be writing when a standby takes over.
    workers.finish();
    loop.shutDown();
    try (premises) {
      if (gateway != null) {
        gateway.engine().closeFiles();
      }
    } catch (IOException e) {
      LOG.warn("Could not close the data folder: {}", FileErrors.describe(e));
    }
    if (premises != null && serving && !failed) {
      LOG.info("Herald stopped");
    }
  }

  private synchronized void openAlone(Premises place, @Nullable HttpPort port)
      throws StartException {
    place.folder().checkNotOfCluster();
    recover(place.folder().disk(), null);
    for (int i = 0; i < protocols.size(); i++) {
      ConnectorConfig connector = config.connectors().get(i);
      if (!place.listen(loop, connector, protocols.get(i), gateway().handshakes())) {
        connectors.remove(connector);
      }
    }
    urls = place.urls();
    startEngine(gateway -> {});
    serveHttp(port, place.folder().blobs());
    place.open(
        next -> {
          if (!reconfigure(next)) {
            throw new InterruptedException("The broker has stopped");
          }
        });
    startBridges();
  }

  private synchronized void openOn(Seat seat, @Nullable HttpPort port, Consumer<Gateway> onStart)
      throws StartException {
    recover(LocalDisk.durable(seat.folder()), seat.log());
    urls = seat.urls();
    startEngine(onStart.andThen(gateway -> apply(seat.latest())));
    serveHttp(port, null);
    if (seat.first()) {
      startBridges();
    }
  }

  private void recover(Disk disk, @Nullable SharedLog log) throws StartException {
    Executor journal = workers.add("journal");
    var threads =
        new StoreThreads(
            loop,
            journal,
            new SyncExecutor(journal, System::nanoTime),
            workers.add("cold"),
            workers.add("upkeep"));
    var host =
        new Host(
            disk,
            config.limits(),
            threads,
            log,
            loop::executeAfterInput,
            loop::executeAfter,
            Clock.SYSTEM,
            UUID::randomUUID,
            loop.ceiling(),
            loop::fail);
    Engine engine;
    try {
      engine = new Engine(config.engine(), host);
    } catch (IOException e) {
      throw new StartException("Cannot open the store: " + FileErrors.describe(e), e);
    }
    Logins logins =
        config.authenticator() == null ? null : new Logins(loop, config.authenticator());
    gateway = new Gateway(engine, loop, logins, workers.add("tls"));
    config.connectors().forEach(connector -> protocols.add(connector.dialect().serve(gateway())));
  }

  private void startEngine(Consumer<Gateway> onStart) throws StartException {
    Engine engine = gateway().engine();
    serving =
        await(
            () -> {
              engine.start(urls.get(0));
              onStart.accept(gateway());
            });
    if (!serving) {
      throw new StartException(engineEnded.join().orElse("The broker has stopped"), null);
    }
    loop.repeat(engine::tick, Engine.TICK_MILLIS);
  }

  private void serveHttp(@Nullable HttpPort port, @Nullable Path blobFolder) {
    if (port != null) {
      http = new BrokerHttp(port, config);
      http.start(gateway(), blobFolder);
    }
  }

  private void startBridges() {
    config
        .bridges()
        .forEach(bridge -> diallers.add(new Dialler(gateway(), bridge, workers.add("dial"))));
    diallers.forEach(Dialler::start);
  }

  /** Users and grants change in one step, so that no client meets a mix of old and new. */
  private void apply(BrokerConfig next) {
    if (gateway().logins() != null && next.authenticator() != null) {
      gateway().logins().replace(next.authenticator());
    }
    gateway().engine().reconfigure(next.engine());
  }

  /** Runs a step on the engine's thread. False if the engine ends first. */
  private boolean await(Runnable step) {
    var done = new CompletableFuture<Boolean>();
    try {
      loop.execute(
          () -> {
            step.run();
            done.complete(true);
          });
    } catch (RejectedExecutionException stopped) {
      return false;
    }
    CompletableFuture.anyOf(done, engineEnded).join();
    return done.isDone();
  }

  private void onFailure(Throwable cause) {
    String reason = cause instanceof IOException e ? FileErrors.describe(e) : cause.toString();
    if (cause instanceof IOException) {
      LOG.error("Stopping, because the store has failed: {}", reason);
    } else {
      LOG.error(
          "Stopping, because of a fault in Herald. Confirmed messages are safe on disk.", cause);
    }
    engineEnded.complete(Optional.of(reason));
    if (premises != null) {
      new Thread(this::close, "herald-stop").start();
    }
  }
}
