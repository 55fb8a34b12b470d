package io.heraldmq.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.cli.OneLine;
import java.io.Console;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** What a command has around it. Whatever is printed through this has no control characters. */
@Command
public final class Shell {
  /** A person at a keyboard. An answer is null at the end of input. */
  public interface Terminal {
    @Nullable String ask(String prompt, boolean secret);
  }

  private final Map<String, String> environment;
  private final InputStream in;
  private final PrintStream out;
  private final PrintStream err;
  private final @Nullable Terminal terminal;
  private int passingLength;

  public Shell() {
    this(System.getenv(), System.in, System.out, System.err, console());
  }

  public Shell(
      Map<String, String> environment,
      InputStream in,
      PrintStream out,
      PrintStream err,
      @Nullable Terminal terminal) {
    this.environment = environment;
    this.in = in;
    this.out = out;
    this.err = err;
    this.terminal = terminal;
  }

  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  private static @Nullable Terminal console() {
    Console console = System.console();
    if (console == null) {
      return null;
    }
    return (prompt, secret) -> {
      if (!secret) {
        return console.readLine("%s", prompt);
      }
      char[] typed = console.readPassword("%s", prompt);
      return typed == null ? null : new String(typed);
    };
  }

  Map<String, String> environment() {
    return environment;
  }

  /** Null if it is unset or empty. */
  @Nullable String variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  InputStream in() {
    return in;
  }

  boolean hasTerminal() {
    return terminal != null;
  }

  /** Null if there is nobody to answer. */
  @Nullable String ask(String prompt, boolean secret) {
    return terminal == null ? null : terminal.ask(OneLine.of(prompt), secret);
  }

  /** A line of the result. The escapes are JSON's too, so JSON keeps its meaning. */
  void print(String line) {
    wipe();
    out.writeBytes((OneLine.of(line) + System.lineSeparator()).getBytes(UTF_8));
    if (out.checkError()) {
      throw new Failure(Exit.FAILED, "standard output cannot be written to");
    }
  }

  /** A line beside the result, on standard error. */
  void note(String line) {
    wipe();
    err.println(OneLine.of(line));
  }

  /** A note that, on a terminal, the next line replaces. */
  void noteInPassing(String line) {
    if (terminal == null) {
      note(line);
      return;
    }
    wipe();
    String text = OneLine.of(line);
    err.print(text);
    err.flush();
    passingLength = text.length();
  }

  private void wipe() {
    if (passingLength > 0) {
      err.print("\r" + " ".repeat(passingLength) + "\r");
      err.flush();
      passingLength = 0;
    }
  }
}
