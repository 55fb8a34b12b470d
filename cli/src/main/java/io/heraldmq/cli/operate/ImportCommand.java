package io.heraldmq.cli.operate;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Put the messages of an export on a queue.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class ImportCommand extends BrokerCommand {
  private static final int PIECE_BYTES = 64 << 10;

  @Parameters(index = "0", paramLabel = "QUEUE", description = "It is created if need be.")
  private String queue;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      defaultValue = "-",
      description = "JSON lines. Default: standard input")
  private Path file;

  @Override
  Exit run(Serving broker) {
    broker.requireAdmin();
    try (InputStream in = file.toString().equals("-") ? shell.in() : Files.newInputStream(file)) {
      return report(broker.api().call("POST", Api.queue(queue) + "/import", out -> copy(in, out)));
    } catch (Api.Refusal refusal) {
      if (refusal.answer.has("imported")) {
        report(refusal.answer);
      }
      throw refusal;
    } catch (IOException e) {
      throw Failure.ofFile("read", file, e);
    }
  }

  private Exit report(Answer answer) {
    return conclude(
        answer.json(),
        "Imported " + Words.count(answer.number("imported"), "message") + " to " + queue + ".");
  }

  private void copy(InputStream in, OutputStream out) throws IOException {
    var meter = new Meter(shell);
    byte[] piece = new byte[PIECE_BYTES];
    long sentBytes = 0;
    for (int length = read(in, piece); length >= 0; length = read(in, piece)) {
      out.write(piece, 0, length);
      sentBytes += length;
      long soFar = sentBytes;
      meter.show(() -> "Sent " + Words.bytes(soFar));
    }
  }

  /** A fault of the file must not be taken for one of the connection. */
  private int read(InputStream in, byte[] piece) {
    try {
      return in.read(piece);
    } catch (IOException e) {
      throw Failure.ofFile("read", file, e);
    }
  }
}
