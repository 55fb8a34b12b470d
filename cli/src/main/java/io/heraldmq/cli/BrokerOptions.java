package io.heraldmq.cli;

import io.heraldmq.cli.operate.Failure;
import io.heraldmq.cli.operate.Login;
import io.heraldmq.cli.operate.OpenWireAddress;
import io.heraldmq.cli.operate.Shell;
import io.heraldmq.cli.operate.Whereabouts;
import io.heraldmq.client.HeraldConnectionFactory;
import io.heraldmq.message.Destination.Kind;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The broker, the login and the queue that {@code send} and {@code receive} work with. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class BrokerOptions {
  // Every wait has a limit, and the broker hands over only the one message that is asked for.
  private static final String OPTIONS =
      "connectionTimeout=10000&negotiateTimeout=10000&jms.requestTimeout=30000"
          + "&jms.prefetchPolicy.all=0&jms.sendAcksAsync=false";
  private static final String FAILOVER_OPTIONS = "&timeout=10000";

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Parameters(index = "0", paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The broker's OpenWire address, or its HTTP port. Default: $HERALD_URL, the broker of"
              + " ./data, or else tcp://localhost:61616")
  private @Nullable String givenUrl;

  @Mixin private Whereabouts where;
  @Mixin private Login login;
  @Mixin private Shell shell;

  /** What a command does while it is connected. */
  interface Work {
    void run(Session session, Destination queue, String name) throws JMSException, IOException;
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
    var destination = io.heraldmq.message.Destination.parse(queue.strip(), Kind.QUEUE);
    if (destination.name().isEmpty()) {
      throw new ParameterException(command.commandLine(), "QUEUE must not be empty");
    }
    try (Connection connection = connect()) {
      connection.start();
      Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
      String name = destination.name();
      work.run(
          session,
          destination.isQueue() ? session.createQueue(name) : session.createTopic(name),
          name);
      return 0;
    } catch (JMSException e) {
      return fail(reasonOf(e));
    } catch (Failure e) {
      return fail(e.reason());
    } catch (IOException e) {
      return fail(String.valueOf(e.getMessage()));
    }
  }

  private Connection connect() throws JMSException {
    Login.Credentials who = login.read(shell);
    return factory(OpenWireAddress.find(givenUrl, where, who, shell))
        .createConnection(who.user(), who.password());
  }

  /** The user's own options come last, and so win. */
  private HeraldConnectionFactory factory(String url) {
    boolean failsOver = url.startsWith("failover:");
    int question = url.indexOf('?', failsOver ? url.indexOf(')') : 0);
    String address = question < 0 ? url : url.substring(0, question);
    String own = question < 0 ? "" : "&" + url.substring(question + 1);
    try {
      return new HeraldConnectionFactory(
          address + "?" + OPTIONS + (failsOver ? FAILOVER_OPTIONS : "") + own);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), "--url: " + e.getMessage(), e);
    }
  }

  /** Only a broker's refusal has an error code. */
  private static String reasonOf(JMSException e) {
    String text = String.valueOf(e.getMessage());
    return e.getErrorCode() != null
        ? "the broker refused: " + text
        : Character.toLowerCase(text.charAt(0)) + text.substring(1);
  }

  private int fail(String reason) {
    command.commandLine().getErr().println("herald: " + OneLine.of(reason));
    return 1;
  }
}
