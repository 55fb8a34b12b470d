package io.heraldmq.engine;

import io.heraldmq.message.Message;

/**
 * A message that the broker sends for a client that has vanished.
 *
 * @param message its time to live counts from when it is sent
 * @param delayMillis how long the client has to come back, unless its session ends sooner
 */
public record Will(Message message, long delayMillis) {
  Message messageAt(long nowMillis) {
    long expiration = message.expiration();
    return message.toBuilder()
        .timestamp(nowMillis)
        .brokerInTime(nowMillis)
        .expiration(expiration == 0 ? 0 : nowMillis + expiration - message.timestamp())
        .build();
  }
}
