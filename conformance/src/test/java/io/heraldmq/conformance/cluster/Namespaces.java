package io.heraldmq.conformance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A network namespace for each node, with one network to the clients and another between the nodes.
 * It needs root, and adds its bridges to the namespace that the test runs in.
 */
final class Namespaces implements AutoCloseable {
  private final String prefix = "herald" + ProcessHandle.current().pid() + "-";
  private final List<String> nodes = new ArrayList<>();

  Namespaces() throws Exception {
    try (Stream<String> devices = Files.lines(Path.of("/proc/self/net/route"))) {
      assertThat(devices.count()).as("routes here: run this under unshare --net").isEqualTo(1);
    }
    for (String bridge : List.of("clients", "peers")) {
      ip("link add " + bridge + " type bridge");
      ip("link set " + bridge + " up");
    }
    ip("addr add 10.77.0.254/24 dev clients");
  }

  Members.Address add(String node) throws Exception {
    nodes.add(node);
    ip("netns add " + prefix + node);
    ip("-n " + prefix + node + " link set lo up");
    String clientHost = connect(node, "clients", "10.77.0." + nodes.size());
    return new Members.Address(
        clientHost, 61616, connect(node, "peers", "10.77.1." + nodes.size()), 61700);
  }

  List<String> commandPrefix(String node) {
    return List.of("ip", "netns", "exec", prefix + node);
  }

  /** Its packets to other nodes vanish. Clients still reach it. */
  void cutOff(String node) throws Exception {
    ip("link set peers-" + node + " nomaster");
  }

  void reconnect(String node) throws Exception {
    ip("link set peers-" + node + " master peers");
  }

  @Override
  public void close() throws Exception {
    for (String node : nodes) {
      ip("netns delete " + prefix + node);
    }
  }

  private String connect(String node, String bridge, String host) throws Exception {
    ip(
        "link add %1$s-%2$s type veth peer name %1$s netns %3$s"
            .formatted(bridge, node, prefix + node));
    ip("link set %1$s-%2$s master %1$s up".formatted(bridge, node));
    ip("-n %s addr add %s/24 dev %s".formatted(prefix + node, host, bridge));
    ip("-n %s link set %s up".formatted(prefix + node, bridge));
    return host;
  }

  private static void ip(String arguments) throws Exception {
    Process ip =
        new ProcessBuilder(("ip " + arguments).split(" ", -1)).redirectErrorStream(true).start();
    String output = new String(ip.getInputStream().readAllBytes(), UTF_8);
    assertThat(ip.waitFor()).as("ip %s: %s", arguments, output).isZero();
  }
}
