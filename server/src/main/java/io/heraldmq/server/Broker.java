package io.heraldmq.server;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Clock;
import io.heraldmq.engine.Engine;
import io.heraldmq.engine.Host;
import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.Logins;
import io.heraldmq.protocols.Tls;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.protocols.openwire.Dialler;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConnectorConfig;
import io.heraldmq.store.StoreThreads;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. Any thread may use it. */
public final class Broker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

  private final DataFolder folder;
  private final EngineLoop loop = new EngineLoop(this::onFailure);
  private final List<ExecutorService> workers = new ArrayList<>();
  private final List<Listener> listeners = new ArrayList<>();
  private final List<Dialler> diallers = new ArrayList<>();

  /** Completes when the engine will do no more: with the reason, if it failed. */
  private final CompletableFuture<Optional<String>> engineEnded = new CompletableFuture<>();

  private @Nullable Engine engine;
  private @Nullable Logins logins;
  private @Nullable BrokerHttp http;
  private @Nullable Thread reloading;
  private boolean serving;
  private boolean closed;

  private Broker(DataFolder folder) {
    this.folder = folder;
  }

  /** Returns once clients can connect. While another broker has the data folder, it stands by. */
  public static Broker start(BrokerConfig config) throws StartException {
    return start(config, null);
  }

  /** Also serves on a port from {@link BrokerHttp#open}, which it does not close. */
  public static Broker start(BrokerConfig config, @Nullable HttpPort port) throws StartException {
    Broker broker;
    try {
      broker =
          new Broker(
              config.persistent() ? DataFolder.claim(config.storeFolder()) : DataFolder.scratch());
    } catch (IOException e) {
      throw new StartException(
          "Cannot use the data folder %s: %s".formatted(config.storeFolder(), describe(e)), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StartException("Interrupted while standing by", e);
    }
    try {
      broker.http = port == null ? null : new BrokerHttp(port, config);
      broker.open(config);
      return broker;
    } catch (StartException | RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  /** Where it listens, in the order of its connectors. */
  public List<String> urls() {
    return listeners.stream().map(Listener::url).toList();
  }

  /** Waits for the broker to stop. Gives the reason, which it has logged, if it failed. */
  public Optional<String> awaitStop() {
    Optional<String> failure = engineEnded.join();
    close();
    return failure;
  }

  /** Disconnects the clients, makes everything durable and frees the data folder. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    listeners.forEach(Listener::close);
    diallers.forEach(Dialler::stop);
    if (http != null) {
      http.stop();
    }
    if (reloading != null) {
      reloading.interrupt();
    }
    if (logins != null) {
      logins.shutDown();
    }
    Engine running = engine;
    if (running != null && serving) {
      loop.execute(() -> running.stop(() -> engineEnded.complete(Optional.empty())));
    } else {
      engineEnded.complete(Optional.empty());
    }
    boolean failed = engineEnded.join().isPresent();
    // No thread may still be writing when a standby takes over.
    workers.forEach(ExecutorService::shutdown);
    workers.forEach(Broker::awaitEnd);
    loop.shutDown();
    try (folder) {
      if (running != null) {
        running.closeFiles();
      }
    } catch (IOException e) {
      LOG.warn("Could not close the data folder: {}", describe(e));
    }
    if (serving && !failed) {
      LOG.info("Herald stopped");
    }
  }

  private synchronized void open(BrokerConfig config) throws StartException {
    Engine recovered = recover(config);
    engine = recovered;
    if (config.authenticator() != null) {
      logins = new Logins(loop, config.authenticator());
    }
    // Like every worker, it has no thread until it has work.
    Executor handshakes = worker("tls");
    var gateway = new Gateway(recovered, loop, logins, handshakes);
    for (ConnectorConfig connector : config.connectors()) {
      Listener.Protocol protocol = connector.dialect().serve(gateway);
      Tls tls = connector.tls();
      listen(connector, tls == null ? protocol : tls.under(protocol, handshakes));
    }
    var started = new CompletableFuture<Optional<String>>();
    loop.execute(
        () -> {
          recovered.start(urls().get(0));
          started.complete(Optional.empty());
        });
    Optional<String> failure = started.applyToEither(engineEnded, outcome -> outcome).join();
    if (failure.isPresent()) {
      throw new StartException(failure.get(), null);
    }
    serving = true;
    loop.repeat(recovered::tick, Engine.TICK_MILLIS);
    if (config.origin() != null) {
      startReloading(new Reloader(config, next -> reconfigure(recovered, next)));
    }
    if (http != null) {
      http.start(gateway, folder.blobs());
    }
    listeners.forEach(Listener::serve);
    config.bridges().forEach(bridge -> diallers.add(new Dialler(gateway, bridge, worker("dial"))));
    diallers.forEach(Dialler::start);
    LOG.info("Herald is listening on {}; {}", String.join(" and ", urls()), folder.describe());
  }

  private void startReloading(Reloader reloader) throws StartException {
    try {
      // A standby may have read its users long ago.
      reloader.reloadIfDue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StartException("Interrupted while starting", e);
    }
    reloading = new Thread(reloader::watch, "herald-reload");
    reloading.setDaemon(true);
    reloading.start();
  }

  /** Users and grants change in one step, so that no client meets a mix of old and new. */
  private void reconfigure(Engine running, BrokerConfig config) throws InterruptedException {
    var done = new CompletableFuture<Boolean>();
    Runnable step =
        () -> {
          if (logins != null && config.authenticator() != null) {
            logins.replace(config.authenticator());
          }
          if (http != null) {
            http.reconfigure(config);
          }
          running.reconfigure(config.engine());
          done.complete(true);
        };
    try {
      loop.execute(step);
      CompletableFuture.anyOf(done, engineEnded).join();
    } catch (RejectedExecutionException stopped) {
      done.complete(false);
    }
    if (!done.getNow(false)) {
      throw new InterruptedException("The broker has stopped");
    }
  }

  private Engine recover(BrokerConfig config) throws StartException {
    Executor journal = worker("journal");
    var threads =
        new StoreThreads(
            loop,
            journal,
            new SyncExecutor(journal, System::nanoTime),
            worker("cold"),
            worker("upkeep"));
    try {
      return new Engine(
          config.engine(),
          new Host(
              folder.disk(),
              config.limits(),
              threads,
              loop::executeAfterInput,
              Clock.SYSTEM,
              loop::fail));
    } catch (IOException e) {
      throw new StartException("Cannot open the store: " + describe(e), e);
    }
  }

  private void listen(ConnectorConfig connector, Listener.Protocol protocol) throws StartException {
    try {
      listeners.add(
          new Listener(
              loop,
              connector.scheme(),
              connector.host(),
              connector.port(),
              connector.maximumConnections(),
              protocol));
    } catch (IOException e) {
      if (connector.optional()) {
        LOG.warn("Skipped {} on port {}: {}", connector.name(), connector.port(), e.getMessage());
        return;
      }
      throw new StartException(
          "Cannot listen on %s:%d (connector %s): %s. Stop the program that has the port, or configure another."
              .formatted(connector.host(), connector.port(), connector.name(), e.getMessage()),
          e);
    }
  }

  private Executor worker(String name) {
    // After the last checkpoint, what little is still handed to a worker no longer matters.
    var worker =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> new Thread(task, "herald-" + name),
            new ThreadPoolExecutor.DiscardPolicy());
    workers.add(worker);
    return worker;
  }

  private void onFailure(Throwable cause) {
    String reason = cause instanceof IOException e ? describe(e) : cause.toString();
    if (cause instanceof IOException) {
      LOG.error("Stopping, because the store has failed: {}", reason);
    } else {
      LOG.error(
          "Stopping, because of a fault in Herald. Confirmed messages are safe on disk.", cause);
    }
    engineEnded.complete(Optional.of(reason));
    new Thread(this::close, "herald-stop").start();
  }

  private static void awaitEnd(ExecutorService worker) {
    try {
      worker.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The JDK names only the file in these, and leaves the cause to the exception's class. */
  private static String describe(IOException e) {
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " is not a folder";
    } else if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": no such file or folder";
    }
    return requireNonNullElse(e.getMessage(), e.toString());
  }
}
