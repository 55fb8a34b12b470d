package io.heraldmq.server;

import java.util.List;
import java.util.Optional;

/** What {@code herald start} runs: one broker, or a node of a cluster. */
public interface Service extends AutoCloseable {
  /** Where it listens, in the order of its connectors. */
  List<String> urls();

  /** Waits for it to stop. Gives the reason, which it has logged, if it failed. */
  Optional<String> awaitStop();

  /** Disconnects the clients, makes everything durable and frees the data folder. */
  @Override
  void close();
}
