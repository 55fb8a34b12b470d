package io.heraldmq.engine.view;

import io.heraldmq.message.Message;
import io.heraldmq.message.selector.Selector;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages that an operator means. Every part must hold.
 *
 * @param selector null for any message
 * @param ids JMSMessageIDs; null for any
 * @param max at most so many, from the front
 */
public record Selection(@Nullable Selector selector, @Nullable Set<String> ids, long max) {
  public static final Selection ALL = new Selection(null, null, Long.MAX_VALUE);

  public Selection {
    ids = ids == null ? null : Set.copyOf(ids);
    max = ids == null ? max : Math.min(max, ids.size());
  }

  public static Selection ofId(String messageId) {
    return new Selection(null, Set.of(messageId), 1);
  }

  public boolean takes(Message message, int redeliveryCount) {
    return (ids == null || ids.contains(message.id().toString()))
        && (selector == null || selector.matches(message, redeliveryCount));
  }
}
