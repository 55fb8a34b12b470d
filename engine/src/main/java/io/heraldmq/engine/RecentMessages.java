package io.heraldmq.engine;

import io.heraldmq.engine.config.RecoveryPolicy;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.store.Placement;
import java.util.ArrayDeque;
import java.util.List;

/** A topic's latest messages, for subscribers that ask to start in the past. */
final class RecentMessages implements Forgetful {
  record Recent(Message message, Placement placement) {}

  private final ArrayDeque<Recent> messages = new ArrayDeque<>(0);
  private long bytes;

  void add(Message message, Placement placement, RecoveryPolicy policy) {
    messages.add(new Recent(message, placement));
    bytes += message.footprintBytes();
    trim(policy, message.brokerInTime());
  }

  List<Recent> list(RecoveryPolicy policy, long nowMillis) {
    trim(policy, nowMillis);
    return List.copyOf(messages);
  }

  boolean contains(MessageId id) {
    return messages.stream().anyMatch(recent -> recent.message().id().equals(id));
  }

  @Override
  public long heapBytes() {
    return bytes;
  }

  @Override
  public void forgetOlderHalf() {
    long keptBytes = bytes / 2;
    while (bytes > keptBytes) {
      removeOldest();
    }
  }

  void trim(RecoveryPolicy policy, long nowMillis) {
    while (!messages.isEmpty()
        && (messages.size() > policy.maxMessages()
            // The latest stays whatever its size: it may be all that a subscriber wants.
            || (bytes > policy.maxBytes() && messages.size() > 1)
            || nowMillis - messages.peek().message().brokerInTime() > policy.maxAgeMillis())) {
      removeOldest();
    }
  }

  private void removeOldest() {
    bytes -= messages.remove().message().footprintBytes();
  }
}
