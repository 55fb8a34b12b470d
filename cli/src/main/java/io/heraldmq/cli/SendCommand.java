package io.heraldmq.cli;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TextBody;
import io.heraldmq.openwire.ProducerInfo;
import io.heraldmq.openwire.WireMessage;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "send",
    description = "Sends a persistent text message and waits until the broker has stored it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class SendCommand implements Callable<Integer> {
  @Mixin private BrokerOptions options;

  @Parameters(index = "1", paramLabel = "TEXT", description = "The text of the message.")
  private String text;

  @Override
  public Integer call() {
    options.requireReadable("TEXT", text);
    return options.run(this::send);
  }

  private void send(BrokerConnection broker, Destination queue) throws IOException {
    ProducerId producer = broker.producerId();
    broker.confirm(id -> new ProducerInfo(id, true, producer, queue, List.of(), false, 0));
    Message message =
        Message.builder(new MessageId(producer, 1), queue)
            .bodyType(BodyType.TEXT)
            .content(TextBody.encode(text))
            .persistent(true)
            .timestamp(System.currentTimeMillis())
            .build();
    broker.confirm(id -> WireMessage.send(id, true, message, null));
  }
}
