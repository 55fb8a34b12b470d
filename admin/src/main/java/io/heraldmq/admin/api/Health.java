package io.heraldmq.admin.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Administration;
import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.Response;
import io.heraldmq.protocols.http.Route;
import io.heraldmq.protocols.http.Router;
import java.util.Locale;
import java.util.Optional;

/** Answers probes. They need no login, so they tell nothing but one word. */
public final class Health {
  private enum Status {
    UP,
    /** Producers are held back. It stays ready, since only its consumers can make room. */
    FULL,
    STANDBY,
    UNRESPONSIVE
  }

  private final Administration administration;

  public Health(Administration administration) {
    this.administration = administration;
  }

  public void addTo(Router router) {
    router.add(Route.readOnly("/health", exchange -> answer(exchange, true)).asProbe());
    router.add(Route.readOnly("/ready", exchange -> answer(exchange, false)).asProbe());
  }

  private void answer(Exchange exchange, boolean standbyWillDo) {
    Status status = status();
    boolean good =
        switch (status) {
          case UP, FULL -> true;
          case STANDBY -> standbyWillDo;
          case UNRESPONSIVE -> false;
        };
    String json = "{\"status\":\"" + status.name().toLowerCase(Locale.ROOT) + "\"}\n";
    var unused = exchange.respond(Response.of(good ? 200 : 503, Call.JSON, json.getBytes(UTF_8)));
  }

  /** Every node of a cluster takes clients, as long as each group has a leader. */
  private Status status() {
    Optional<Boolean> available =
        administration.cluster().map(cluster -> cluster.view().available());
    if (!available.orElse(true)) {
      return Status.STANDBY;
    }
    return administration
        .find()
        .map(Health::statusOf)
        .orElse(available.isPresent() ? Status.UP : Status.STANDBY);
  }

  private static Status statusOf(Admin admin) {
    try {
      return admin.problems().isEmpty() ? Status.UP : Status.FULL;
    } catch (AdminException unavailable) {
      return Status.UNRESPONSIVE;
    }
  }
}
