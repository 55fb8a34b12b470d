package io.heraldmq.cli;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.Sharing;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.WireMessage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "receive",
    description = {
      "Prints the next message of a queue and then removes it.",
      "Text and bytes are printed as they are, a map as NAME=VALUE lines, a blob as its URL, and an object or a stream in Base64."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ReceiveCommand implements Callable<Integer> {
  // Not picocli's writer, because a body may be bytes.
  private final PrintStream out;

  @Spec private CommandSpec command;
  @Mixin private BrokerOptions options;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      defaultValue = "5",
      description = "How long to wait for a message; 0 not to wait. Default: ${DEFAULT-VALUE}")
  private int timeoutSeconds;

  ReceiveCommand() {
    this(System.out);
  }

  ReceiveCommand(PrintStream out) {
    this.out = out;
  }

  @Override
  public Integer call() {
    if (timeoutSeconds < 0) {
      throw new ParameterException(command.commandLine(), "--timeout must not be negative");
    }
    return options.run(this::receive);
  }

  private void receive(BrokerConnection broker, Destination queue) throws IOException {
    ConsumerId consumer = broker.consumerId();
    // With no prefetch, the broker hands over only the message that is pulled.
    var details =
        new ConsumerDetails(
            consumer, queue, null, null, null, 0, 0, 0, false, false, false, false, Sharing.NONE);
    broker.confirm(id -> ConsumerInfo.of(id, true, details));
    WireMessage wire = broker.pull(queue, timeoutSeconds * 1000L);
    if (wire == null) {
      throw new IOException("no message on " + queue.name() + " within " + timeoutSeconds + " s");
    }
    print(wire.message());
    Destination source = wire.message().destination();
    broker.confirm(
        id ->
            new MessageAck(
                id,
                true,
                source,
                null,
                consumer,
                MessageAck.Type.STANDARD,
                wire.id(),
                wire.id(),
                1,
                null));
  }

  private void print(Message message) throws IOException {
    try {
      out.writeBytes(PrintedBody.of(message));
      if (out.checkError()) {
        throw new IOException("standard output cannot be written to");
      }
    } catch (IOException | MalformedPropertiesException e) {
      throw new IOException(
          "message " + message.id() + " stays on the queue: " + e.getMessage(), e);
    }
  }
}
