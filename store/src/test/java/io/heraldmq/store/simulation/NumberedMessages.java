package io.heraldmq.store.simulation;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.ProducerId;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Messages whose content follows from their number, so that any copy can be checked alone. */
public final class NumberedMessages {
  private static final ProducerId PRODUCER = new ProducerId("ID:test", 1, 1);

  private NumberedMessages() {}

  public static Message message(long number, int contentBytes, boolean persistent) {
    return Message.builder(new MessageId(PRODUCER, number), Destination.queue("orders"))
        .bodyType(BodyType.BYTES)
        .persistent(persistent)
        .content(content(number, contentBytes))
        .groupSequence(contentBytes)
        .build();
  }

  /** Fails unless the content is intact. */
  public static long numberOf(Message message) {
    long number = message.id().sequence();
    if (!Arrays.equals(message.content(), content(number, message.groupSequence()))) {
      throw new AssertionError("The content of message " + number + " has changed");
    }
    return number;
  }

  public static byte[] content(long number, int bytes) {
    byte[] content = new byte[bytes];
    new SplittableRandom(number).nextBytes(content);
    return content;
  }
}
