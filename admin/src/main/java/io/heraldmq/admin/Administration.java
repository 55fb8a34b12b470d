package io.heraldmq.admin;

import io.heraldmq.admin.api.Api;
import io.heraldmq.admin.api.Health;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.Broker;
import io.heraldmq.server.config.BrokerConfig;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a process offers to operators. It comes before any broker and outlasts it, so a standby
 * answers too, and one broker after another may be attached.
 */
public final class Administration {
  private volatile @Nullable Admin admin;

  /** Its routes last as long as the port. */
  public Administration(@Nullable HttpPort port) {
    if (port != null) {
      new Health(this).addTo(port.router());
      new Api(this, port).addRoutes();
    }
  }

  /** Serves this broker until it stops, in place of any before it. */
  public synchronized Admin attach(Broker broker, BrokerConfig config) {
    var attached = new Admin(broker, config);
    admin = attached;
    var unused = broker.ended().thenRun(() -> detach(attached));
    return attached;
  }

  /** Empty while no broker is serving. */
  public Optional<Admin> find() {
    return Optional.ofNullable(admin);
  }

  /** Refuses while no broker is serving. */
  public Admin admin() {
    return find()
        .orElseThrow(
            () ->
                new AdminException(
                    AdminException.Kind.UNAVAILABLE,
                    "This broker is not serving: it is starting, standing by or stopping"));
  }

  /** May run on the engine's thread, so it must not wait for the engine. */
  private synchronized void detach(Admin ended) {
    if (ended.equals(admin)) {
      admin = null;
    }
  }
}
