package io.heraldmq.server;

import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.protocols.http.Route;
import io.heraldmq.protocols.web.WebRoutes;
import io.heraldmq.server.config.BrokerConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker's share of an HTTP port. The port itself comes first, and outlasts it. */
public final class BrokerHttp {
  private static final Logger LOG = LoggerFactory.getLogger(BrokerHttp.class);

  private final HttpPort port;
  private final BrokerConfig config;
  private List<Route> routes = List.of();

  BrokerHttp(HttpPort port, BrokerConfig config) {
    this.port = port;
    this.config = config;
  }

  /** Opens a port with the config's users and origins, and no routes. The caller closes it. */
  public static HttpPort open(BrokerConfig config, HttpAddress address) throws StartException {
    try {
      var port = new HttpPort(address, config.http().sites(), config.authenticator());
      boolean moved = address.orFreePort() && !port.url().endsWith(":" + address.port());
      LOG.info(
          "HTTP is on {}{}", port.url(), moved ? ", since " + address.port() + " is taken" : "");
      return port;
    } catch (IOException e) {
      throw new StartException(
          "Cannot listen for HTTP on %s:%d: %s. Give --http another HOST:PORT, or none."
              .formatted(address.host(), address.port(), e.getMessage()),
          e);
    }
  }

  void start(Gateway gateway, @Nullable Path blobFolder) {
    routes = WebRoutes.of(gateway, port.workers(), blobFolder, config.http().blobBytes());
    routes.forEach(port.router()::add);
  }

  void stop() {
    routes.forEach(port.router()::remove);
  }
}
