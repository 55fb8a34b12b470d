package io.heraldmq.message;

import java.util.List;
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
        Subject.DestinationChange,
        Subject.RemoteBroker {

  record ConnectionEnd(String connectionId) implements Subject {}

  record ConsumerEnd(ConsumerId id) implements Subject {}

  record ProducerEnd(ProducerId id) implements Subject {}

  record SubscriptionEnd(String connectionId, String clientId, String subscriptionName)
      implements Subject {}

  /**
   * @param connectionId that of the client that caused the change, if one did
   * @param brokerPath if it is another broker's: that broker, and those on the way
   */
  record DestinationChange(
      Destination destination,
      boolean added,
      @Nullable String connectionId,
      List<String> brokerPath)
      implements Subject {}

  /** The broker at the other end of a bridge. */
  record RemoteBroker(String brokerId, String brokerName, @Nullable String url)
      implements Subject {}
}
