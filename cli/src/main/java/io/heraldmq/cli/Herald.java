package io.heraldmq.cli;

import static java.util.Objects.requireNonNullElse;

import picocli.CommandLine;
import picocli.CommandLine.IVersionProvider;

/** The entry point. {@link Commands} lists what it can do. */
public final class Herald {
  private Herald() {}

  public static void main(String[] args) {
    System.exit(commandLine(args).execute(args));
  }

  static CommandLine commandLine(String... args) {
    return Commands.commandLine(CommandLine.defaultFactory(), args);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Herald.class.getPackage().getImplementationVersion();
      return new String[] {"Herald " + requireNonNullElse(version, "(not packaged)")};
    }
  }
}
