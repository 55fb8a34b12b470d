package io.heraldmq.engine;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;

/** What a cluster adds to an engine that holds a part of some queues. Engine thread only. */
public interface ShardRules {
  /** Whether other groups may hold messages of this queue too. */
  boolean isSpread(Destination queue);

  /** Whether its messages are only passing through, on their way to another group. */
  boolean isStray(Destination queue);

  void checkSend(Client client, Destination destination) throws Refusal;

  void checkConsumer(Client client, ConsumerDetails consumer) throws Refusal;

  void checkRemoval(Client client, Destination destination) throws Refusal;

  /** A request of the node that routes this client. {@code result} hears before the receipt. */
  void onControl(
      Client client, String request, java.util.function.Consumer<String> result, Receipt receipt);

  void onEnded(Client client);

  void onTick(long steadyMillis);
}
