package io.heraldmq.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = "Send a persistent text message and wait until the broker has stored it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class SendCommand implements Callable<Integer> {
  @Mixin private BrokerOptions options;

  @Parameters(index = "1", paramLabel = "TEXT", description = "The text of the message.")
  private String text;

  @Override
  public Integer call() {
    options.requireReadable("TEXT", text);
    return options.run(
        (session, queue, name) ->
            session.createProducer(queue).send(session.createTextMessage(text)));
  }
}
