package io.heraldmq.conformance.harness;

import io.heraldmq.admin.Admin;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The broker under test, on loopback and configured by an activemq.xml. It is Herald, or with
 * {@code -Dbroker=classic} ActiveMQ Classic.
 */
public final class Broker implements AutoCloseable {

  private static final Duration START_PATIENCE = Duration.ofMinutes(2);

  private final Path home = temporaryFolder();
  private final Path log = home.resolve("log");
  private final Port port = Port.reserve();
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private final Map<String, Port> otherPorts = new LinkedHashMap<>();
  private String otherConnectors = "";
  private String httpAddress = "none";
  private String kind = System.getProperty("broker", "herald");
  private String name = "localhost";
  private String attributes = "";
  private String children = "";
  private String scheme = "tcp";
  private String connectorOptions = "";
  private boolean ownJvm;
  private boolean jmx;
  private List<String> jvmOptions = List.of();
  private Library library = Library.chosen();
  private Run run;

  public Broker name(String brokerName) {
    name = brokerName;
    return this;
  }

  /** {@code herald} or {@code classic}, whatever {@code -Dbroker} says. */
  public Broker kind(String product) {
    kind = product;
    return this;
  }

  /** The client that {@link #connect()} uses. */
  public Broker library(Library client) {
    library = client;
    return this;
  }

  public Library library() {
    return library;
  }

  /** Extra attributes of the broker element. */
  public Broker attributes(String xml) {
    attributes = xml;
    return this;
  }

  /** Extra child elements of the broker element. */
  public Broker children(String xml) {
    children = xml;
    return this;
  }

  /** The connector's scheme, and the options of its URI. Clients still use {@link #url}. */
  public Broker connector(String uriScheme, String... options) {
    scheme = uriScheme;
    connectorOptions = options.length == 0 ? "" : "?" + String.join("&amp;", options);
    return this;
  }

  /** Adds a connector beside the first, on {@link #port(String)}. */
  public Broker alsoServe(String uriScheme, String... options) {
    Port other = Port.reserve();
    otherPorts.put(uriScheme, other);
    String query = options.length == 0 ? "" : "?" + String.join("&amp;", options);
    otherConnectors +=
        "<transportConnector name='%s' uri='%1$s://%s:%d%s'/>"
            .formatted(uriScheme, Port.HOST.getHostAddress(), other.number(), query);
    return this;
  }

  /** Opens the HTTP port too, at {@link #httpUrl}. */
  public Broker withHttp() {
    otherPorts.put("http", Port.reserve());
    httpAddress = Port.HOST.getHostAddress() + ":" + port("http");
    return this;
  }

  public Broker withJmx() {
    jmx = true;
    return this;
  }

  /** Asks for a separate process, which {@link #kill}, {@link #launch} and {@link #log} need. */
  public Broker inOwnJvm(String... options) {
    ownJvm = true;
    jvmOptions = List.of(options);
    return this;
  }

  /** Starts on the data and port of any earlier run, and waits until the port is open. */
  public void start() throws Exception {
    run = newRun();
    Wait.until("the broker listens", START_PATIENCE, () -> isListening() || !run.isAlive());
    if (!run.isAlive()) {
      throw new AssertionError("The broker did not start:\n" + Files.readString(log));
    }
  }

  /** Starts without waiting for the port. */
  public void launch() throws Exception {
    requireOwnJvm();
    run = newRun();
  }

  /** Runs {@code herald start} to its end, for a start that is meant to fail. */
  public Exit startInVain() throws Exception {
    return herald("start", "--http", "none", "--config", writeConfig().toString());
  }

  /** Runs the {@code herald} command to its end, in a process of its own. */
  public Exit herald(String... arguments) throws Exception {
    Path output = Files.createTempFile(home, "output", "");
    int status = ChildJvm.command(List.of(arguments), List.of(), output).awaitExit();
    return new Exit(status, Files.readString(output));
  }

  /** As SIGTERM. */
  public void stop() throws Exception {
    run.stop();
  }

  /** As kill -9. */
  public void kill() throws Exception {
    requireOwnJvm();
    run.discard();
  }

  /** What all of this broker's runs have printed. */
  public String log() throws IOException {
    requireOwnJvm();
    return Files.readString(log);
  }

  public long pid() {
    requireOwnJvm();
    return ((ChildJvm) run).pid();
  }

  public boolean isListening() {
    return port.isListening() && otherPorts.values().stream().allMatch(Port::isListening);
  }

  public int port() {
    return port.number();
  }

  public int port(String uriScheme) {
    return otherPorts.get(uriScheme).number();
  }

  public String url() {
    return "tcp://" + Port.HOST.getHostAddress() + ":" + port();
  }

  public String httpUrl() {
    return "http://" + httpAddress;
  }

  /** The admin service of a broker in this JVM. */
  public Admin admin() {
    return ((InProcess) run).admin();
  }

  /** A folder that is removed with the broker. */
  public Path home() {
    return home;
  }

  public Path data() {
    return home.resolve("data");
  }

  /** A started connection, closed with the broker. */
  public Connection connect() throws JMSException {
    return connect(library.factory(url()));
  }

  /** As {@link #connect()}, with URL options such as {@code jms.clientID=a}. */
  public Connection connect(String options) throws JMSException {
    return connect(library.factory(url() + "?" + options));
  }

  public Connection connect(ConnectionFactory factory) throws JMSException {
    Connection connection = factory.createConnection();
    connections.add(connection);
    connection.start();
    return connection;
  }

  /** Closes every connection that {@link #connect} opened. */
  public void disconnectAll() {
    for (Connection connection : connections) {
      try {
        connection.close();
      } catch (JMSException alreadyBroken) {
        // Scenarios break connections on purpose.
      }
    }
    connections.clear();
  }

  @Override
  public void close() throws Exception {
    try (port) {
      disconnectAll();
      if (run != null) {
        run.discard();
      }
    } finally {
      otherPorts.values().forEach(Port::close);
    }
    if (Files.exists(log)) {
      // Into the test report, for whoever has a failure to explain.
      System.out.print(Files.readString(log));
    }
    try (var files = Files.walk(home)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private Path writeConfig() throws IOException {
    return Files.writeString(home.resolve("activemq.xml"), xml());
  }

  private Run newRun() throws Exception {
    Path config = writeConfig();
    return switch (kind) {
      case "herald" ->
          ownJvm
              ? ChildJvm.herald(config, httpAddress, jvmOptions, log)
              : new InProcess(config, httpAddress);
      case "classic" -> ChildJvm.classic(config, jvmOptions, log);
      default -> throw new IllegalArgumentException("-Dbroker is herald or classic, not " + kind);
    };
  }

  private void requireOwnJvm() {
    if (!ownJvm) {
      throw new IllegalStateException("Call inOwnJvm() before starting this broker");
    }
  }

  private String xml() {
    return """
        <beans xmlns="http://www.springframework.org/schema/beans"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://www.springframework.org/schema/beans
            http://www.springframework.org/schema/beans/spring-beans.xsd
            http://activemq.apache.org/schema/core
            http://activemq.apache.org/schema/core/activemq-core.xsd">
          <broker xmlns="http://activemq.apache.org/schema/core" brokerName="%s"
            dataDirectory="%s" useJmx="%s" %s>
            %s
            <transportConnectors>
              <transportConnector name="openwire" uri="%s"/>%s
            </transportConnectors>
          </broker>
        </beans>
        """
        .formatted(name, data(), jmx, attributes, children, connectorUri(), otherConnectors);
  }

  private String connectorUri() {
    return scheme + "://" + Port.HOST.getHostAddress() + ":" + port() + connectorOptions;
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("broker");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
