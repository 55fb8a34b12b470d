package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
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

  private final String kind;
  private final Path folder;
  private final Consumer<String> onDeath;
  private volatile @Nullable Process process;
  private long peakKilobytes;
  private String otherConnectors = "";
  private String name = "localhost";
  private String networks = "";

  /** The broker that this one forwards to. Its work counts as this one's. */
  private @Nullable Broker far;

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

  /** Where consumers connect. */
  String consumersUrl() {
    return far == null ? url() : far.url();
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
    if (far != null) {
      far.kill();
    }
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
    return family().mapToLong(Machine::cpuNanos).sum() + (far == null ? 0 : far.cpuNanos());
  }

  long compilerNanos() {
    return family().mapToLong(Machine::compilerNanos).sum()
        + (far == null ? 0 : far.compilerNanos());
  }

  long status(String field) {
    return family().mapToLong(member -> Machine.status(member, field)).sum();
  }

  /** The highest resident memory of any start. */
  double peakMegabytes() {
    peakKilobytes = Math.max(peakKilobytes, status("VmHWM"));
    return peakKilobytes / 1024.0;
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
