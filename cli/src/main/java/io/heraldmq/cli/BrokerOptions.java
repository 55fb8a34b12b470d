package io.heraldmq.cli;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Destination.Kind;
import io.heraldmq.openwire.UnwritableCommandException;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The broker, the login and the queue that {@code send} and {@code receive} work with. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class BrokerOptions {
  private static final int DEFAULT_PORT = 61616;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(index = "0", paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Option(
      names = "--url",
      paramLabel = "URL",
      defaultValue = "tcp://localhost:" + DEFAULT_PORT,
      description = "The broker's OpenWire address.%nDefault: ${DEFAULT-VALUE}")
  private URI url;

  @Option(names = "--user", paramLabel = "NAME", description = "The user to log in as.")
  private @Nullable String user;

  @Option(names = "--password", paramLabel = "PASSWORD", description = "That user's password.")
  private @Nullable String password;

  /** What a command does while it is connected. */
  interface Work {
    void run(BrokerConnection broker, Destination queue) throws IOException;
  }

  /** The JVM puts U+FFFD in place of the bytes of an argument that it could not decode. */
  void requireReadable(String label, String argument) {
    if (argument.indexOf(0xFFFD) >= 0) {
      throw new ParameterException(
          command.commandLine(), label + " has bytes that are not text in this locale's encoding");
    }
  }

  /** Returns the exit code. A failure is reported in one line. */
  int run(Work work) {
    requireReadable("QUEUE", queue);
    Destination destination = Destination.parse(queue.strip(), Kind.QUEUE);
    if (destination.name().isEmpty()) {
      throw new ParameterException(command.commandLine(), "QUEUE must not be empty");
    }
    if (!"tcp".equalsIgnoreCase(url.getScheme())
        || url.getHost() == null
        || url.getPort() > 65_535) {
      throw new ParameterException(command.commandLine(), "--url must look like tcp://HOST:PORT");
    }
    int port = url.getPort() < 0 ? DEFAULT_PORT : url.getPort();
    try (var broker = new BrokerConnection(url.getHost(), port)) {
      broker.logIn(user, password);
      work.run(broker, destination);
      return 0;
    } catch (IOException | UnwritableCommandException e) {
      command
          .commandLine()
          .getErr()
          .println("herald: " + OneLine.of(String.valueOf(e.getMessage())));
      return 1;
    }
  }
}
