package io.heraldmq.engine;

import io.heraldmq.engine.config.RecoveryPolicy;
import io.heraldmq.message.Message;
import io.heraldmq.store.Body;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one open transaction has left to the disk, but that a topic's recovery policy
 * will want at the commit. Reading them back then would be too late for the next subscriber.
 */
final class UnloadedMessages implements Forgetful {
  private final Map<Body, Message> messages = new LinkedHashMap<>();
  private long bytes;

  void add(Body body, Message message, RecoveryPolicy policy) {
    messages.put(body, message);
    bytes += body.footprintBytes();
    // By size it keeps one more than fits, which at the commit pushes out all that is older.
    while (messages.size() > 1
        && (messages.size() > policy.maxMessages()
            || bytes - oldest().footprintBytes() > policy.maxBytes())) {
      remove(oldest());
    }
  }

  @Nullable Message remove(Body body) {
    Message message = messages.remove(body);
    bytes -= message == null ? 0 : body.footprintBytes();
    return message;
  }

  @Override
  public long heapBytes() {
    return bytes;
  }

  @Override
  public void forgetOlderHalf() {
    long keptBytes = bytes / 2;
    while (bytes > keptBytes) {
      remove(oldest());
    }
  }

  private Body oldest() {
    return messages.keySet().iterator().next();
  }
}
