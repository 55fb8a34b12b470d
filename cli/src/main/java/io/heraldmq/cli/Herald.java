package io.heraldmq.cli;

import static java.util.Objects.requireNonNullElse;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point. Each subcommand is a class of its own. */
@Command(
    name = "herald",
    description = "A message broker for ActiveMQ Classic's clients and configuration.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Herald.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      StartCommand.class,
      CheckCommand.class,
      ReloadCommand.class,
      HashPasswordCommand.class,
      SendCommand.class,
      ReceiveCommand.class,
      MigrateCommand.class,
      HelpCommand.class,
    })
public final class Herald {
  private Herald() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    // An argument that starts with @ is text, not the name of a file of arguments.
    return new CommandLine(new Herald()).setExpandAtFiles(false);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Herald.class.getPackage().getImplementationVersion();
      return new String[] {"Herald " + requireNonNullElse(version, "(not packaged)")};
    }
  }
}
