package io.heraldmq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.benchmarks.Options.Option;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The broker under test: a child process on loopback. Set its fields, then start it. */
final class Broker {
  static final String LOG = "broker.log";
  private static final InetAddress HOST = InetAddress.getLoopbackAddress();

  final InetSocketAddress address;
  final Path data;
  final SyncLog syncs;
  int heapMegabytes;
  double syncDelayMillis;
  String policyEntry = "";

  /** Its bridges, or its cluster. */
  String networks = "";

  private final String kind;
  private final Path folder;
  private final Consumer<String> onDeath;
  private volatile @Nullable Process process;
  private long peakKilobytes;
  private String otherConnectors = "";
  private String name = "localhost";

  /** The broker that this one forwards to. Its work counts as this one's. */
  private @Nullable Broker far;

  /** The other nodes of its cluster. Their work counts as this one's, too. */
  private final List<Broker> otherNodes = new ArrayList<>();

  private int connections;

  /** Of the connector that opens last. */
  private InetSocketAddress lastAddress;

  Broker(String kind, Path folder, Options options, Consumer<String> onDeath) throws IOException {
    this.kind = kind;
    this.folder = folder;
    this.onDeath = onDeath;
    data = folder.resolve("data");
    syncs = new SyncLog(folder.resolve("syncs"));
    heapMegabytes = options.count(Option.HEAP);
    syncDelayMillis = options.number(Option.SYNC_DELAY);
    address = freeAddress();
    lastAddress = address;
  }

  /** Gives it a bridge, with the default settings, to a broker that it returns unstarted. */
  Broker bridgeToAnother(Options options) throws IOException {
    var other = new Broker(kind, Files.createDirectory(folder.resolve("far")), options, onDeath);
    other.name = "far";
    networks =
        "<networkConnectors><networkConnector uri='static:(%s)'/></networkConnectors>"
            .formatted(other.url());
    far = other;
    return other;
  }

  /** Returns this node and the others, all unstarted. */
  List<Broker> formCluster(Options options, int size) throws IOException {
    for (int i = 1; i < size; i++) {
      otherNodes.add(
          new Broker(kind, Files.createDirectory(folder.resolve("node" + i)), options, onDeath));
    }
    return Stream.concat(Stream.of(this), otherNodes.stream()).toList();
  }

  /** The first of two free ports in a row, below those that the system hands out. */
  static int peerPortFrom(int first) {
    return IntStream.iterate(first, port -> port < 32_000, port -> port + 2)
        .filter(port -> isFree(port) && isFree(port + 1))
        .findFirst()
        .orElseThrow();
  }

  String clusterStatus() throws IOException {
    String http = Files.readString(data.resolve("kahadb/herald/http-url")).strip();
    try (InputStream answer = URI.create(http + "/api/v1/cluster").toURL().openStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }

  boolean isHerald() {
    return kind.equals("herald");
  }

  /** Where the next client connects: to each node in turn. */
  synchronized String clientUrl() {
    int node = connections++ % (otherNodes.size() + 1);
    return node == 0 ? url() : otherNodes.get(node - 1).url();
  }

  /** Where consumers connect. */
  String consumersUrl() {
    return far == null ? clientUrl() : far.url();
  }

  /** Adds a connector of this protocol, and returns where it will listen. */
  InetSocketAddress serve(String scheme) throws IOException {
    lastAddress = freeAddress();
    otherConnectors +=
        "<transportConnector name='%s' uri='%1$s://%s:%d'/>"
            .formatted(scheme, HOST.getHostAddress(), lastAddress.getPort());
    return lastAddress;
  }

  /** Returns once the port is open, with the {@link System#nanoTime} of the launch. */
  long start() throws Exception {
    ProcessBuilder command = command();
    long launch = System.nanoTime();
    Process started = command.start();
    process = started;
    var unused =
        started
            .onExit()
            .thenRun(
                () -> {
                  if (process == started) {
                    onDeath.accept("the broker exited with code " + started.exitValue());
                  }
                });
    // A broker that exits ends the trial above; one that hangs meets --timeout.
    while (!isListening()) {
      Thread.sleep(5);
    }
    return launch;
  }

  /** As kill -9. */
  void kill() {
    companions().forEach(Broker::kill);
    if (process != null) {
      peakMegabytes();
      Stream<ProcessHandle> family = family();
      process = null;
      Machine.kill(family);
    }
  }

  String url() {
    return "tcp://" + HOST.getHostAddress() + ":" + address.getPort();
  }

  long cpuNanos() {
    return ownCpuNanos() + companions().mapToLong(Broker::cpuNanos).sum();
  }

  long ownCpuNanos() {
    return family().mapToLong(Machine::cpuNanos).sum();
  }

  long writtenBytes() {
    return family().mapToLong(Machine::writtenBytes).sum();
  }

  long compilerNanos() {
    return family().mapToLong(Machine::compilerNanos).sum()
        + companions().mapToLong(Broker::compilerNanos).sum();
  }

  long status(String field) {
    return family().mapToLong(member -> Machine.status(member, field)).sum();
  }

  /** The highest resident memory of any start. */
  double peakMegabytes() {
    peakKilobytes = Math.max(peakKilobytes, status("VmHWM"));
    return peakKilobytes / 1024.0;
  }

  private Stream<Broker> companions() {
    return Stream.concat(Stream.ofNullable(far), otherNodes.stream());
  }

  private static boolean isFree(int port) {
    try {
      new ServerSocket(port, 1, HOST).close();
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  /** Work that a broker hands to other processes is still its work. */
  private Stream<ProcessHandle> family() {
    Process root = process;
    return root == null
        ? Stream.empty()
        : Stream.concat(Stream.of(root.toHandle()), root.descendants());
  }

  private ProcessBuilder command() throws IOException {
    String xml =
        Files.readString(Programs.HOME.resolve("activemq.xml"))
            .replace("@DATA@", data.toString())
            .replace("@PORT@", String.valueOf(address.getPort()))
            .replace("@CONNECTORS@", otherConnectors)
            .replace("@NAME@", name)
            .replace("@NETWORKS@", networks)
            .replace("@POLICY@", policyEntry);
    Path config = Files.writeString(folder.resolve("activemq.xml"), xml);
    String jvmOptions =
        "-Xmx%dm -XX:+ExitOnOutOfMemoryError %s"
            .formatted(heapMegabytes, System.getenv().getOrDefault("BROKER_OPTS", ""));
    ProcessBuilder command =
        Programs.launch(kind, config, jvmOptions)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(folder.resolve(LOG).toFile()));
    var environment = command.environment();
    if (syncDelayMillis > 0) {
      environment.put("LD_PRELOAD", Programs.HOME.resolve("target/slow_sync.so").toString());
      environment.put("SLOW_SYNC_NANOS", String.valueOf((long) (syncDelayMillis * 1e6)));
      environment.put("SLOW_SYNC_LOG", syncs.file().toString());
    }
    return command;
  }

  private static InetSocketAddress freeAddress() throws IOException {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(HOST, 0));
      return new InetSocketAddress(HOST, socket.getLocalPort());
    }
  }

  private boolean isListening() {
    try (var socket = new Socket()) {
      socket.connect(lastAddress, 1000);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }
}
