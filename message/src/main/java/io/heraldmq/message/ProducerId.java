package io.heraldmq.message;

/** Names a producer. The client chooses it, and keeps it when it reconnects. */
public record ProducerId(String connectionId, long session, long number) {
  @Override
  public String toString() {
    return connectionId + ":" + session + ":" + number;
  }
}
