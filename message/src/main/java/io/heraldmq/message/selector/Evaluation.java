package io.heraldmq.message.selector;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One selector's look at one message, and the work that it may still do. */
final class Evaluation {
  // Selectors run on the engine thread, where every other client waits for them.
  private static final int MAX_STEPS = 1_000_000;

  // A scan decodes one value only, but a long selector would repeat it too often.
  private static final int SCANS_BEFORE_DECODING = 8;

  private final Message message;
  private final int redeliveryCount;
  private long stepsLeft = MAX_STEPS;
  private int scans;
  private @Nullable Map<String, @Nullable Object> decoded;

  Evaluation(Message message, int redeliveryCount) {
    this.message = message;
    this.redeliveryCount = redeliveryCount;
  }

  Message message() {
    return message;
  }

  int redeliveryCount() {
    return redeliveryCount;
  }

  @Nullable Object property(String name) {
    if (decoded == null) {
      if (scans++ < SCANS_BEFORE_DECODING) {
        return MessageProperties.get(message.properties(), name);
      }
      decoded = MessageProperties.decode(message.properties());
    }
    return decoded.get(name);
  }

  /** Accounts for work that the sizes of the selector and the message do not bound well. */
  void spend(long steps) {
    stepsLeft -= steps;
    if (stepsLeft < 0) {
      throw new TooCostly();
    }
  }

  /** Abandons the evaluation. */
  static final class TooCostly extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TooCostly() {
      super(null, null, false, false);
    }
  }
}
