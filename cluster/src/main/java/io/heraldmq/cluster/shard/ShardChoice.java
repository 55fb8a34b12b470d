package io.heraldmq.cluster.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Picks a message's shard from the message alone, so that a repeat goes where the first did. */
final class ShardChoice {
  /** Long enough that a shard's writes come in batches, and few transactions span two. */
  static final int RUN_MESSAGES = 256;

  private static final String SEND_ONCE_ID = "_AMQ_DUPL_ID";

  private ShardChoice() {}

  static int of(Message message, int shards) {
    Object key = message.groupId() != null ? message.groupId() : sendOnceId(message);
    if (key != null) {
      return shardOf(key, shards);
    }
    MessageId id = message.id();
    return Math.floorMod(shardOf(id.producer(), shards) + id.sequence() / RUN_MESSAGES, shards);
  }

  /** Stored messages depend on this: it must give the same result in every release. */
  private static int shardOf(Object key, int shards) {
    var sum = new CRC32C();
    sum.update(key instanceof byte[] bytes ? bytes : key.toString().getBytes(UTF_8));
    // Keys that differ little have checksums in a pattern, which the multiplication breaks up.
    return (int) (((sum.getValue() * 0x9E3779B97F4A7C15L) >>> 32) % shards);
  }

  private static @Nullable Object sendOnceId(Message message) {
    try {
      return MessageProperties.get(message.properties(), SEND_ONCE_ID);
    } catch (MalformedPropertiesException e) {
      // The shard will refuse it.
      return null;
    }
  }
}
