package io.heraldmq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.server.security.PasswordHash;
import java.io.Console;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

@Command(
    name = "hash-password",
    description = {
      "Print a hash to put in a config or users file in place of a password.",
      "Asks for the password on a terminal, or else reads it from standard input."
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
final class HashPasswordCommand implements Callable<Integer> {
  private static final int MOST_BYTES = 4_096;

  @Spec private CommandSpec spec;

  // picocli's own complaint would repeat an argument, which here is likely the password.
  @Unmatched private List<String> arguments = new ArrayList<>();

  @Override
  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  public Integer call() {
    if (!arguments.isEmpty()) {
      complain("give no argument: other users can see it, and the shell keeps it in its history");
      return spec.exitCodeOnInvalidInput();
    }
    try {
      Console terminal = System.console();
      String password = terminal == null ? fromInput() : typedTwice(terminal);
      if (password.isEmpty()) {
        throw new IOException("the password is empty");
      }
      spec.commandLine().getOut().println(PasswordHash.textFor(password));
      return 0;
    } catch (IOException e) {
      complain(
          e instanceof CharacterCodingException ? "the input is not UTF-8" : "" + e.getMessage());
      return 1;
    }
  }

  private static String typedTwice(Console terminal) throws IOException {
    char[] first = terminal.readPassword("Password: ");
    if (first != null && !Arrays.equals(first, terminal.readPassword("Again: "))) {
      throw new IOException("the two passwords differ");
    }
    return first == null ? "" : new String(first);
  }

  private static String fromInput() throws IOException {
    byte[] bytes = System.in.readNBytes(MOST_BYTES + 1);
    if (bytes.length > MOST_BYTES) {
      throw new IOException("the input is longer than " + MOST_BYTES + " bytes");
    }
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    List<String> lines =
        text.replaceFirst("^\\x{FEFF}", "").lines().filter(line -> !line.isEmpty()).toList();
    if (lines.size() > 1) {
      throw new IOException("the input has more than one line");
    }
    return lines.isEmpty() ? "" : lines.get(0);
  }

  private void complain(String reason) {
    spec.commandLine().getErr().println("herald: " + reason);
  }
}
