package io.heraldmq.engine.advisory;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.Subject;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns events into messages: ActiveMQ's topics, structures and properties, and plain ones. */
final class AdvisoryMessages {
  static final String SEQUENCE = "eventSequence";
  static final String DESTINATION = "eventDestination";
  static final String TYPE = "eventType";

  private final PresentState state;
  private final ProducerId producer;
  private byte @Nullable [] originProperties;
  private long lastId;

  /** The sender's name must differ from run to run, or message IDs would repeat. */
  AdvisoryMessages(PresentState state, String sender) {
    this.state = state;
    producer = new ProducerId(sender, 0, 0);
  }

  void setOrigin(Origin origin) {
    originProperties =
        MessageProperties.encode(
            Map.of(
                "originBrokerId", origin.brokerId(),
                "originBrokerName", origin.brokerName(),
                "originBrokerURL", origin.brokerUrl()));
  }

  Message of(Stamped stamped, Destination topic, boolean includeBody) {
    Event event = stamped.event();
    Map<String, Object> properties = plainProperties(stamped);
    Subject subject = describe(event, includeBody, properties);
    if (event instanceof Event.OfMessage of && event.type() == EventType.MESSAGE_NO_CONSUMER) {
      Message message = of.message();
      byte[] withOrigin =
          MessageProperties.with(message.properties(), MessageProperties.decode(originProperties));
      return message.toBuilder()
          .destination(topic)
          .originalDestination(of.destination())
          .persistent(false)
          .expiration(0)
          .properties(MessageProperties.with(withOrigin, properties))
          .build();
    }
    return advisory(topic, stamped.timeMillis(), properties).subject(subject).build();
  }

  /** Tells a subscriber of events, up to the given one, that it will never get. */
  Message lost(Destination topic, long count, long sequence, String reason, long nowMillis) {
    Map<String, Object> properties =
        Map.of(TYPE, "events.lost", SEQUENCE, sequence, "lostCount", count, "reason", reason);
    return advisory(topic, nowMillis, properties).build();
  }

  /**
   * A failover client takes an ID that it has seen for a duplicate, so a replay needs a new one.
   */
  Message again(Message recorded) {
    return recorded.toBuilder().id(nextId()).build();
  }

  static long sequenceOf(Message advisory) {
    return (Long) requireNonNull(MessageProperties.get(advisory.properties(), SEQUENCE));
  }

  private Message.Builder advisory(Destination topic, long timeMillis, Map<String, Object> extra) {
    return Message.builder(nextId(), topic)
        .type("Advisory")
        .timestamp(timeMillis)
        .brokerInTime(timeMillis)
        .properties(MessageProperties.with(originProperties, extra));
  }

  private MessageId nextId() {
    return new MessageId(producer, ++lastId);
  }

  private static Map<String, Object> plainProperties(Stamped stamped) {
    Event event = stamped.event();
    Map<String, Object> properties = new LinkedHashMap<>(32);
    properties.put(TYPE, event.type().text());
    properties.put(SEQUENCE, stamped.sequence());
    putText(properties, DESTINATION, event.destination());
    putText(properties, "reason", event.reason());
    ConnectionDetails connection = event.connection();
    if (connection != null) {
      properties.put("connectionId", connection.connectionId());
      properties.put("clientId", connection.clientId());
      properties.put("remoteAddress", connection.remoteAddress());
      putText(properties, "userName", connection.userName());
    }
    return properties;
  }

  /** Returns the subject, and adds the properties that are particular to the event. */
  private @Nullable Subject describe(Event event, boolean includeBody, Map<String, Object> into) {
    EventType type = event.type();
    if (event instanceof Event.OfMessage of) {
      // The misspellings are ActiveMQ's, and programs rely on them.
      into.put("orignalMessageId", of.message().id().toString());
      putText(into, "orignalDestination", into.get(DESTINATION));
      putText(into, "consumerId", of.consumer());
      if (of.discardedCount() > 0) {
        into.put("discardedCount", of.discardedCount());
      }
      Message message = of.message().routedTo(of.destination());
      return includeBody ? message : message.withoutBody();
    } else if (event instanceof Event.OfConnection of) {
      return type == EventType.CONNECTION_OPENED
          ? of.connection()
          : new Subject.ConnectionEnd(of.connection().connectionId());
    } else if (event instanceof Event.OfConsumer of) {
      ConsumerId id = of.consumer().id();
      into.put("consumerId", id.toString());
      into.put("consumerCount", state.consumerCount(of.destination()));
      return type == EventType.CONSUMER_STOPPED ? new Subject.ConsumerEnd(id) : of.consumer();
    } else if (event instanceof Event.OfProducer of) {
      ProducerId id = of.producer().id();
      into.put("producerId", id.toString());
      into.put("producerCount", state.producerCount(of.destination()));
      return type == EventType.PRODUCER_STOPPED ? new Subject.ProducerEnd(id) : of.producer();
    } else if (event instanceof Event.SubscriptionRemoved of) {
      into.put("consumerCount", state.consumerCount(of.destination()));
      into.put("subscriptionName", of.name());
      return new Subject.SubscriptionEnd(
          of.connection().connectionId(), of.connection().clientId(), of.name());
    } else if (event instanceof Event.OfDestination of) {
      ConnectionDetails by = of.connection();
      return new Subject.DestinationChange(
          of.destination(),
          type == EventType.DESTINATION_CREATED,
          by == null ? null : by.connectionId());
    } else if (event instanceof Event.Full full) {
      into.put("usageName", full.shortage().limitName());
      into.put("usageCount", full.shortage().usedBytes());
    }
    return null;
  }

  private static void putText(Map<String, Object> properties, String name, @Nullable Object value) {
    if (value != null) {
      properties.put(name, value.toString());
    }
  }
}
