package io.heraldmq.cli;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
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
      "Print the next message of a queue and then remove it.",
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

  private void receive(Session session, Destination queue, String name)
      throws JMSException, IOException {
    MessageConsumer consumer = session.createConsumer(queue);
    Message message =
        timeoutSeconds == 0 ? consumer.receiveNoWait() : consumer.receive(timeoutSeconds * 1000L);
    if (message == null) {
      throw new IOException("no message on " + name + " within " + timeoutSeconds + " s");
    }
    try {
      out.writeBytes(PrintedBody.of(message));
      if (out.checkError()) {
        throw new IOException("standard output cannot be written to");
      }
    } catch (IOException | JMSException | JMSRuntimeException e) {
      throw new IOException(
          "message " + message.getJMSMessageID() + " stays on the queue: " + e.getMessage(), e);
    }
    message.acknowledge();
  }
}
