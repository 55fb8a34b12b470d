package io.heraldmq.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The config files of three nodes on loopback. They are written once, and then the user's. */
final class DemoNodes {
  static final List<String> NAMES = List.of("a", "b", "c");
  private static final int FIRST_CLIENT_PORT = 61616;
  private static final int FIRST_PEER_PORT = 61700;
  private static final String CONFIG =
      """
      <broker>
        <cluster node="%s">
      %s  </cluster>
        <transportConnectors>
          <transportConnector name="openwire" uri="tcp://127.0.0.1:%d"/>
        </transportConnectors>
      </broker>
      """;

  private DemoNodes() {}

  static Path configOf(Path folder, String name) {
    return folder.resolve(name + ".xml");
  }

  static void writeUnlessThere(Path folder) throws IOException {
    if (NAMES.stream().allMatch(name -> Files.exists(configOf(folder, name)))) {
      return;
    }
    Files.createDirectories(folder);
    var members = new StringBuilder();
    int port = FIRST_PEER_PORT;
    for (String name : NAMES) {
      port = freeFrom(port, 2);
      members.append("    <member name=\"%s\" address=\"127.0.0.1:%d\"/>\n".formatted(name, port));
      port += 2;
    }
    port = FIRST_CLIENT_PORT;
    for (String name : NAMES) {
      port = freeFrom(port, 1);
      Files.writeString(configOf(folder, name), CONFIG.formatted(name, members, port++));
    }
  }

  private static int freeFrom(int first, int count) throws IOException {
    return IntStream.range(first, first + 80)
        .filter(port -> IntStream.range(port, port + count).allMatch(DemoNodes::isFree))
        .findFirst()
        .orElseThrow(() -> new IOException("no port from " + first + " on is free"));
  }

  private static boolean isFree(int port) {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
