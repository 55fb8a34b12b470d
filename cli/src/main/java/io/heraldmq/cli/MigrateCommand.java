package io.heraldmq.cli;

import io.heraldmq.cli.migrate.Holder;
import io.heraldmq.cli.migrate.Migration;
import io.heraldmq.cli.migrate.Report;
import io.heraldmq.cli.migrate.Scope;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Destination.Kind;
import io.heraldmq.message.DestinationPattern;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "migrate",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Moves queues, durable subscriptions and scheduled messages from ActiveMQ to Herald.",
      "A message leaves ActiveMQ once Herald has it on disk. After any interruption, run it again."
    },
    footerHeading = "%nEnvironment:%n",
    footer = {
      "  HERALD_FROM_PASSWORD, HERALD_FROM_TRUST_STORE_PASSWORD,",
      "  HERALD_FROM_KEY_STORE_PASSWORD, and the same with HERALD_TO_"
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Everything that was found has been moved",
      "1:A broker was out of reach, refused the login or went away",
      "2:The options are wrong",
      "3:Something is left on ActiveMQ, as the output says",
      "4:ActiveMQ still has consumers"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class MigrateCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "ActiveMQ's OpenWire address, tcp:// or ssl://.")
  private String from;

  @Option(
      names = "--to",
      paramLabel = "URL",
      defaultValue = "tcp://localhost:61616",
      description = "Herald's.%nDefault: ${DEFAULT-VALUE}")
  private String to;

  @Option(names = "--dry-run", description = "Show what is there, and move nothing.")
  private boolean dryRun;

  @Option(names = "--queue", paramLabel = "NAME", description = "Move this queue; wildcards work.")
  private List<String> queues = new ArrayList<>();

  @Option(
      names = "--subscription",
      arity = "2",
      paramLabel = "CLIENT_ID NAME",
      hideParamSyntax = true,
      description = "Move this durable subscription.")
  private List<String> subscriptions = new ArrayList<>();

  @Option(
      names = "--unlisted-subscription",
      arity = "4",
      paramLabel = "CLIENT_ID NAME TOPIC SELECTOR",
      hideParamSyntax = true,
      description =
          "Move a subscription of a broker that lists none. ActiveMQ EMPTIES it unless the topic and"
              + " selector ('' for none) are exactly its own.")
  private List<String> unlisted = new ArrayList<>();

  @Option(
      names = "--scheduled",
      description = "Move the scheduled messages. With none of these four, everything is moved.")
  private boolean scheduled;

  @Option(
      names = "--exclude",
      paramLabel = "NAME",
      description = "Leave this queue, or topic://NAME; wildcards work.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--allow-consumers",
      description = "Go on although ActiveMQ's consumers may take some of the messages.")
  private boolean allowConsumers;

  @Option(names = "--from-user", paramLabel = "NAME", description = "The user at ActiveMQ.")
  private @Nullable String fromUser;

  @Option(
      names = "--from-password-file",
      paramLabel = "FILE",
      description = "Its first line is that user's password.")
  private @Nullable Path fromPasswordFile;

  @Option(
      names = "--from-trust-store",
      paramLabel = "FILE",
      description = "The certificates to trust, in place of the JVM's.")
  private @Nullable Path fromTrustStore;

  @Option(names = "--from-key-store", paramLabel = "FILE", description = "A certificate to show.")
  private @Nullable Path fromKeyStore;

  @Option(names = "--to-user", paramLabel = "NAME", description = "An admin at Herald.")
  private @Nullable String toUser;

  @Option(names = "--to-password-file", paramLabel = "FILE", description = "As above, for Herald.")
  private @Nullable Path toPasswordFile;

  @Option(names = "--to-trust-store", paramLabel = "FILE", description = "As above, for Herald.")
  private @Nullable Path toTrustStore;

  @Option(names = "--to-key-store", paramLabel = "FILE", description = "As above, for Herald.")
  private @Nullable Path toKeyStore;

  @Override
  public Integer call() {
    Migration migration = plan();
    try {
      return switch (dryRun ? migration.rehearse() : migration.run()) {
        case COMPLETE -> 0;
        case SOME_LEFT -> 3;
        case CONSUMERS_CONNECTED -> 4;
      };
    } catch (IOException e) {
      printError("herald: " + e.getMessage());
      return 1;
    }
  }

  private Migration plan() {
    try {
      return new Migration(
          new MigrationSide("from", from, fromUser, fromPasswordFile, fromTrustStore, fromKeyStore)
              .toEndpoint(),
          new MigrationSide("to", to, toUser, toPasswordFile, toTrustStore, toKeyStore)
              .toEndpoint(),
          scope(),
          allowConsumers,
          new Report(
              line -> command.commandLine().getOut().println(OneLine.of(line)), this::printError));
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private Scope scope() {
    List<DestinationPattern> named = patterns(queues);
    if (named.stream().anyMatch(pattern -> pattern.source().kind() != Kind.QUEUE)) {
      throw new IllegalArgumentException("--queue takes queues. For a topic, use --subscription.");
    }
    return new Scope(
        named,
        groups(subscriptions, 2).toList(),
        groups(unlisted, 4).map(MigrateCommand::subscription).toList(),
        scheduled,
        patterns(excluded));
  }

  private static Holder subscription(List<String> words) {
    String selector = words.get(3).isEmpty() ? null : words.get(3);
    return new Holder(
        Destination.parse(words.get(2), Kind.TOPIC),
        new Holder.Durable(words.get(0), words.get(1), selector, false));
  }

  private static List<DestinationPattern> patterns(List<String> names) {
    if (names.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException("A destination's name must not be empty");
    }
    return names.stream()
        .flatMap(name -> Destination.parse(name.strip(), Kind.QUEUE).parts().stream())
        .map(DestinationPattern::new)
        .toList();
  }

  private static Stream<List<String>> groups(List<String> words, int size) {
    return IntStream.range(0, words.size() / size)
        .mapToObj(i -> words.subList(i * size, (i + 1) * size));
  }

  private void printError(String line) {
    command.commandLine().getErr().println(OneLine.of(line));
  }
}
