package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.admin.Administration;
import io.heraldmq.admin.json.Json;
import io.heraldmq.cli.operate.Shell;
import io.heraldmq.protocols.http.HttpAddress;
import io.heraldmq.protocols.http.HttpPort;
import io.heraldmq.server.Broker;
import io.heraldmq.server.BrokerHttp;
import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConfigReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/** A broker in this process, on free ports, and a user who runs commands against it. */
final class LiveBroker implements AutoCloseable {
  /** What a command left behind. */
  record Outcome(int code, String out, String err) {
    JsonNode json() {
      return Json.read(out.getBytes(UTF_8));
    }

    Outcome exits(int expected) {
      assertThat(code).as(out + err).isEqualTo(expected);
      return this;
    }
  }

  /** A user's surroundings. */
  static final class User {
    final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    final PrintStream out = new PrintStream(printed, true, UTF_8);
    final List<String> prompts = new ArrayList<>();
    Map<String, String> environment = Map.of();
    String input = "";

    /** What they type when asked; null for a script, which has no terminal. */
    @Nullable String answer;

    Outcome run(String... arguments) {
      printed.reset();
      var errors = new ByteArrayOutputStream();
      var shell =
          new Shell(
              environment,
              new ByteArrayInputStream(input.getBytes(UTF_8)),
              out,
              new PrintStream(errors, true, UTF_8),
              answer == null ? null : this::reply);
      var factory =
          new CommandLine.IFactory() {
            @Override
            public <K> K create(Class<K> type) throws Exception {
              if (type == ReceiveCommand.class) {
                return type.cast(new ReceiveCommand(out));
              }
              return type == Shell.class
                  ? type.cast(shell)
                  : CommandLine.defaultFactory().create(type);
            }
          };
      int code =
          Commands.commandLine(factory, arguments)
              .setOut(new PrintWriter(out, true, UTF_8))
              .setErr(new PrintWriter(errors, true, UTF_8))
              .execute(arguments);
      return new Outcome(code, printed.toString(UTF_8), errors.toString(UTF_8));
    }

    private @Nullable String reply(String prompt, boolean secret) {
      prompts.add(prompt);
      return answer;
    }
  }

  final Path data;
  final Path file;
  final BrokerConfig config;
  final HttpPort port;
  final Broker broker;

  LiveBroker(Path folder, String elements) throws Exception {
    data = Files.createDirectories(folder.resolve("data"));
    file =
        Files.writeString(
            folder.resolve("activemq.xml"),
            """
            <broker brokerName='shop' schedulerSupport='true'>%s
              <transportConnectors><transportConnector uri='tcp://127.0.0.1:0'/></transportConnectors>
            </broker>
            """
                .formatted(elements));
    config =
        new ConfigReader(System.getProperties(), Map.of(), data).read(file).config().orElseThrow();
    port = BrokerHttp.open(config, HttpAddress.FREE);
    broker = Broker.start(config, port);
    new Administration(port).attach(broker, config);
  }

  /** As a script does, with this broker's {@code --data}. */
  Outcome run(String... arguments) {
    return run(new User(), arguments);
  }

  Outcome run(User user, String... arguments) {
    return user.run(
        Stream.concat(Stream.of(arguments), Stream.of("--data=" + data)).toArray(String[]::new));
  }

  /** The lines are JSON with backticks for quotes. */
  void put(String queue, String... lines) {
    var user = new User();
    user.input = String.join("\n", lines).replace('`', '"');
    run(user, "import", queue).exits(0);
  }

  /** Texts such as {@code text 7}, each with its number as the property {@code n}. */
  void fill(String queue, int count) {
    put(
        queue,
        IntStream.range(0, count)
            .mapToObj(n -> "{`body`:`text " + n + "`,`properties`:{`n`:" + n + "}}")
            .toArray(String[]::new));
  }

  long sizeOf(String queue) {
    return run("browse", queue, "--all", "--json").exits(0).out().lines().count();
  }

  @Override
  public void close() {
    broker.close();
    port.close();
  }
}
