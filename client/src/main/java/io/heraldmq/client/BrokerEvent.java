package io.heraldmq.client;

import jakarta.jms.Destination;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something that happened in the broker. See {@link HeraldConnection#subscribeToEvents}. */
public sealed interface BrokerEvent {
  /** Returns its name, such as {@code connection.opened}. */
  String type();

  /** Returns its number, which rises with each event of the broker, with gaps. */
  long sequence();

  /** Returns when it happened. */
  Instant time();

  /**
   * The client that an event is about. The broker leaves out what the subscriber may not know.
   *
   * @param userName null if it gave none
   */
  record Client(
      String connectionId,
      @Nullable String clientId,
      @Nullable String userName,
      @Nullable String remoteAddress) {}

  /**
   * {@code connection.opened} or {@code connection.closed}.
   *
   * @param reason why it closed
   */
  record OfConnection(
      String type, long sequence, Instant time, Client client, @Nullable String reason)
      implements BrokerEvent {}

  /**
   * {@code consumer.started}, {@code stopped} or {@code slow}, or {@code subscription.removed}.
   *
   * @param id the consumer's ID, or the name of the removed subscription
   * @param consumerCount the destination's, after the change
   */
  record OfConsumer(
      String type,
      long sequence,
      Instant time,
      @Nullable Client client,
      @Nullable Destination destination,
      String id,
      int consumerCount,
      @Nullable String reason)
      implements BrokerEvent {}

  /**
   * {@code producer.started}, {@code stopped} or {@code fast}.
   *
   * @param destination null for a producer without one
   * @param producerCount the destination's, after the change
   */
  record OfProducer(
      String type,
      long sequence,
      Instant time,
      @Nullable Client client,
      @Nullable Destination destination,
      String id,
      int producerCount,
      @Nullable String reason)
      implements BrokerEvent {}

  /**
   * {@code destination.created}, {@code removed} or {@code full}.
   *
   * @param client the one that caused it, if any did
   */
  record OfDestination(
      String type,
      long sequence,
      Instant time,
      @Nullable Client client,
      @Nullable Destination destination)
      implements BrokerEvent {}

  /**
   * {@code message.deadLettered}, {@code message.expired} and the others of one message.
   *
   * @param consumerId set where a consumer was involved
   */
  record OfMessage(
      String type,
      long sequence,
      Instant time,
      @Nullable Destination destination,
      String messageId,
      @Nullable String consumerId,
      @Nullable String reason)
      implements BrokerEvent {}

  /**
   * {@code events.lost}, in the place of events that the broker cannot give. Do not resume from its
   * sequence, which is where the stream goes on.
   */
  record Lost(String type, long sequence, Instant time, long count, @Nullable String reason)
      implements BrokerEvent {}

  /**
   * {@code broker.started}, which ends all earlier connections, and any type that is newer than
   * this client.
   */
  record OfBroker(String type, long sequence, Instant time) implements BrokerEvent {}
}
