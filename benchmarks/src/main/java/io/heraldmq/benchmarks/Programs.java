package io.heraldmq.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where each broker's program is, and how it is built and launched. */
final class Programs {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** The system property that names the benchmarks folder. */
  static final String HOME_PROPERTY = "benchmarks.home";

  static final Path HOME = Path.of(System.getProperty(HOME_PROPERTY));

  private Programs() {}

  /** Builds what is missing or stale, which must not count as start-up time. */
  static boolean build(String broker) throws InterruptedException {
    var command =
        broker.equals("herald")
            ? new ProcessBuilder(launcher(), "--version")
            : new ProcessBuilder(HOME.resolve("build").toString(), peer(broker).toString());
    try {
      return command.inheritIO().start().waitFor() == 0;
    } catch (IOException missing) {
      System.err.println(missing.getMessage());
      return false;
    }
  }

  static ProcessBuilder launch(String broker, Path config, String jvmOptions) throws IOException {
    if (broker.equals("herald")) {
      var command = new ProcessBuilder(launcher(), "start", "--config", config.toString());
      command.environment().put("HERALD_OPTS", jvmOptions);
      return command;
    }
    Path built = peer(broker).resolve("target");
    String classPath =
        built.resolve("classes") + ":" + Files.readString(built.resolve("classpath"));
    List<String> command = new ArrayList<>(List.of(JAVA));
    command.addAll(List.of(jvmOptions.strip().split("\\s+")));
    command.addAll(
        List.of("-cp", classPath, "io.heraldmq.benchmarks.peer.Start", config.toString()));
    return new ProcessBuilder(command);
  }

  private static String launcher() {
    String checkout = System.getenv().getOrDefault("HERALD_HOME", HOME.resolve("..").toString());
    return Path.of(checkout, "herald").toAbsolutePath().normalize().toString();
  }

  private static Path peer(String broker) {
    return HOME.resolve("peers").resolve(broker);
  }
}
