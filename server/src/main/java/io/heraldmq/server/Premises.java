package io.heraldmq.server;

import io.heraldmq.protocols.EngineLoop;
import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.Tls;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConnectorConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a process keeps with or without an engine: its data folder, ports and config watcher. */
public final class Premises implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Premises.class);

  /** Takes a config that has been read again. */
  public interface Reloadable {
    /** Returns once the config's policies, users and grants are in force. */
    void apply(BrokerConfig config) throws InterruptedException;
  }

  private final BrokerConfig config;
  private final DataFolder folder;
  private final @Nullable HttpPort http;
  private final List<Listener> listeners = new ArrayList<>();
  private @Nullable Thread reloading;

  private Premises(BrokerConfig config, DataFolder folder, @Nullable HttpPort http) {
    this.config = config;
    this.folder = folder;
    this.http = http;
  }

  /** While another broker has the data folder, it stands by. */
  public static Premises claim(BrokerConfig config, @Nullable HttpPort http) throws StartException {
    try {
      DataFolder folder =
          config.persistent() ? DataFolder.claim(config.storeFolder()) : DataFolder.scratch();
      return new Premises(config, folder, http);
    } catch (IOException e) {
      throw new StartException(
          "Cannot use the data folder %s: %s"
              .formatted(config.storeFolder(), FileErrors.describe(e)),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StartException("Interrupted while standing by", e);
    }
  }

  DataFolder folder() {
    return folder;
  }

  /**
   * Takes the connector's port, and puts its TLS under the protocol. Nobody is accepted yet. False
   * if the connector is optional and its port is taken.
   */
  public boolean listen(
      EngineLoop loop, ConnectorConfig connector, Listener.Protocol protocol, Executor handshakes)
      throws StartException {
    Tls tls = connector.tls();
    try {
      listeners.add(
          new Listener(
              loop,
              connector.scheme(),
              connector.host(),
              connector.port(),
              connector.maximumConnections(),
              loop.connections().over(tls == null ? protocol : tls.under(protocol, handshakes))));
      return true;
    } catch (IOException e) {
      if (connector.optional()) {
        LOG.warn("Skipped {} on port {}: {}", connector.name(), connector.port(), e.getMessage());
        return false;
      }
      throw new StartException(
          "Cannot listen on %s:%d (connector %s): %s. Stop the program that has the port, or configure another."
              .formatted(connector.host(), connector.port(), connector.name(), e.getMessage()),
          e);
    }
  }

  public List<String> urls() {
    return listeners.stream().map(Listener::url).toList();
  }

  /** Lets clients in, and from now on passes each change of the config file to the target. */
  public void open(Reloadable target) throws StartException {
    if (config.origin() != null) {
      startReloading(new Reloader(config, next -> reload(target, next)));
    }
    if (http != null && config.persistent()) {
      try {
        folder.writeHttpUrl(http.url());
      } catch (IOException e) {
        throw new StartException("Cannot write the HTTP URL into the data folder: " + e, e);
      }
    }
    listeners.forEach(Listener::serve);
    LOG.info("Herald is listening on {}; {}", String.join(" and ", urls()), folder.describe());
  }

  /** Lets no more clients in. */
  public void shut() {
    listeners.forEach(Listener::close);
    if (reloading != null) {
      reloading.interrupt();
    }
  }

  /** Frees the data folder. */
  @Override
  public void close() {
    try (folder) {
      if (http != null && config.persistent()) {
        new HttpUrlFile(config.storeFolder()).delete();
      }
    } catch (IOException e) {
      LOG.warn("Could not close the data folder: {}", FileErrors.describe(e));
    }
  }

  private void reload(Reloadable target, BrokerConfig next) throws InterruptedException {
    target.apply(next);
    if (http != null && next.authenticator() != null) {
      http.replaceUsers(next.authenticator());
    }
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
}
