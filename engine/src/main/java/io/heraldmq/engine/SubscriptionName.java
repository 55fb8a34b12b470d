package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Sharing;

/**
 * @param clientId empty for a shared subscription that clients of any ID may join
 */
record SubscriptionName(String clientId, String name) {
  static SubscriptionName of(Client client, ConsumerDetails consumer) throws Refusal {
    String name = requireNonNull(consumer.subscriptionName());
    if (name.length() > Engine.LONGEST_ID) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION,
          "A subscription's name may have %d characters".formatted(Engine.LONGEST_ID));
    }
    boolean global = consumer.sharing() != Sharing.NONE && consumer.clientId() == null;
    return new SubscriptionName(global ? "" : client.details().clientId(), name);
  }

  @Override
  public String toString() {
    return (clientId.isEmpty() ? "no client ID" : "client ID " + clientId) + " and name " + name;
  }
}
