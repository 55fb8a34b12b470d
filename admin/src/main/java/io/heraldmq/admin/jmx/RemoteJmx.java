package io.heraldmq.admin.jmx;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Caller;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.server.config.JmxConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.RemoteServer;
import java.rmi.server.ServerNotActiveException;
import java.rmi.server.UnicastRemoteObject;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnection;
import javax.management.remote.rmi.RMIConnectorServer;
import javax.management.remote.rmi.RMIJRMPServerImpl;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** JMX over RMI. Each connection logs in, and gets an MBean server with its user's rights. */
final class RemoteJmx {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteJmx.class);
  private static final String ADVERTISED_HOST = "java.rmi.server.hostname";

  // RMI deserializes what a client sends. These are all that the beans' operations take.
  private static final Map<String, String> FILTERS =
      Map.of(
          RMIConnectorServer.CREDENTIALS_FILTER_PATTERN,
          "maxdepth=2;maxarray=2;java.lang.String;!*",
          RMIConnectorServer.SERIAL_FILTER_PATTERN,
          """
          maxdepth=5;maxarray=4194304;maxrefs=10000;\
          java.lang.Object;java.lang.String;java.lang.Boolean;java.lang.Number;java.lang.Byte;\
          java.lang.Short;java.lang.Integer;java.lang.Long;java.lang.Float;java.lang.Double;\
          java.util.HashMap;java.util.LinkedHashMap;java.util.Map$Entry;\
          java.rmi.MarshalledObject;javax.management.ObjectName;javax.security.auth.Subject;!*""");

  /** RMI lets two objects share a port if their factories are equal. */
  private record Sockets(InetAddress address) implements RMIServerSocketFactory {
    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
      return new ServerSocket(port, 0, address);
    }
  }

  private final JmxConfig.Remote config;
  private final Gateway gateway;
  private final Function<Supplier<Caller>, MBeanServer> serverFor;
  private @Nullable Registry registry;
  private @Nullable RMIConnectorServer connector;
  private boolean warned;

  RemoteJmx(
      JmxConfig.Remote config, Gateway gateway, Function<Supplier<Caller>, MBeanServer> serverFor) {
    this.config = config;
    this.gateway = gateway;
    this.serverFor = serverFor;
  }

  /** Opens the port unless it is open. A broker before this one may still have it. */
  void keepOpen() {
    if (connector != null) {
      return;
    }
    try {
      open();
      LOG.info("Remote JMX is on {}:{}", config.host(), config.registryPort());
    } catch (IOException e) {
      close();
      if (!warned) {
        LOG.error(
            "Cannot listen for JMX on {}:{}, and will keep trying: {}",
            config.host(),
            config.registryPort(),
            requireNonNullElse(e.getCause(), e).getMessage());
      }
      warned = true;
    }
  }

  void close() {
    try {
      if (registry != null) {
        UnicastRemoteObject.unexportObject(registry, true);
      }
      if (connector != null) {
        connector.stop();
      }
    } catch (IOException e) {
      LOG.warn("Could not close remote JMX: {}", e.getMessage());
    }
    registry = null;
    connector = null;
  }

  private void open() throws IOException {
    var sockets = new Sockets(InetAddress.getByName(config.host()));
    if (!sockets.address().isAnyLocalAddress()) {
      // The registry would send clients to the machine's main address, and has no other setting.
      System.getProperties().putIfAbsent(ADVERTISED_HOST, config.host());
    }
    registry = LocateRegistry.createRegistry(config.registryPort(), null, sockets);
    var server = new Server(sockets);
    var started =
        new RMIConnectorServer(
            new JMXServiceURL("service:jmx:rmi://127.0.0.1"),
            FILTERS,
            server,
            MBeanServerFactory.newMBeanServer());
    started.start();
    connector = started;
    registry.rebind(config.name(), server.toStub());
  }

  private final class Server extends RMIJRMPServerImpl {
    private final Map<RMIConnection, RemoteLogin> logins = new ConcurrentHashMap<>();
    private final Object handOver = new Object();

    Server(Sockets sockets) throws IOException {
      super(config.serverPort(), null, sockets, FILTERS);
    }

    @Override
    public RMIConnection newClient(@Nullable Object credentials) throws IOException {
      var login = new RemoteLogin(gateway, clientAddress());
      login.prove(credentials);
      // A connection keeps the MBean server that is set at the moment when it is made.
      synchronized (handOver) {
        setMBeanServer(serverFor.apply(login::caller));
        RMIConnection connection = super.newClient(null);
        logins.put(connection, login);
        return connection;
      }
    }

    @Override
    protected void closeClient(RMIConnection connection) throws IOException {
      Optional.ofNullable(logins.remove(connection)).ifPresent(RemoteLogin::end);
      super.closeClient(connection);
    }

    private static String clientAddress() throws IOException {
      try {
        return "jmx://" + RemoteServer.getClientHost();
      } catch (ServerNotActiveException e) {
        throw new IOException(e);
      }
    }
  }
}
