package io.heraldmq.message;

import org.jspecify.annotations.Nullable;

/** What an advisory message is about. OpenWire clients read it as the data structure. */
public sealed interface Subject
    permits ConnectionDetails,
        ConsumerDetails,
        ProducerDetails,
        Message,
        Subject.ConnectionEnd,
        Subject.ConsumerEnd,
        Subject.ProducerEnd,
        Subject.SubscriptionEnd,
        Subject.DestinationChange {

  record ConnectionEnd(String connectionId) implements Subject {}

  record ConsumerEnd(ConsumerId id) implements Subject {}

  record ProducerEnd(ProducerId id) implements Subject {}

  record SubscriptionEnd(String connectionId, String clientId, String subscriptionName)
      implements Subject {}

  /** The connection ID is that of the client that caused the change, if one did. */
  record DestinationChange(Destination destination, boolean added, @Nullable String connectionId)
      implements Subject {}
}
