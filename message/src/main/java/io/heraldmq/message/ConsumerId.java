package io.heraldmq.message;

/** Names a consumer. The client chooses it, and keeps it when it reconnects. */
public record ConsumerId(String connectionId, long session, long number) {
  @Override
  public String toString() {
    return connectionId + ":" + session + ":" + number;
  }
}
