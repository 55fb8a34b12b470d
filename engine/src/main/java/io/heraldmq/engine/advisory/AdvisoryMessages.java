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
  static final String TYPE = "eventType";

  // The misspellings are ActiveMQ's, and programs rely on them.
  private static final String MESSAGE_ID = "orignalMessageId";
  private static final String MESSAGE_DESTINATION = "orignalDestination";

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
    Map<String, Object> properties = plainProperties(stamped.event());
    properties.put(SEQUENCE, stamped.sequence());
    Subject subject = describe(stamped.event(), includeBody, properties);
    return advisory(topic, stamped.timeMillis(), withOrigin(properties)).subject(subject).build();
  }

  Message ofTraffic(Event.OfMessage event, long sequence, long timeMillis, Route route) {
    Message message = event.message();
    byte[] properties =
        MessageProperties.with(
            route.heading().of(event, this::headingOf),
            Map.of(SEQUENCE, sequence, MESSAGE_ID, message.id().toString()));
    if (event.type() != EventType.MESSAGE_NO_CONSUMER) {
      return advisory(route.topic(), timeMillis, properties)
          .subject(subjectOf(event, route.withBody()))
          .build();
    }
    return message.toBuilder()
        .destination(route.topic())
        .originalDestination(event.destination())
        .persistent(false)
        .expiration(0)
        .properties(
            MessageProperties.with(message.properties(), MessageProperties.decode(properties)))
        .build();
  }

  /** Tells a subscriber of events, up to the given one, that it will never get. */
  Message lost(Destination topic, long count, long sequence, String reason, long nowMillis) {
    Map<String, Object> properties =
        Map.of(TYPE, "events.lost", SEQUENCE, sequence, "lostCount", count, "reason", reason);
    return advisory(topic, nowMillis, withOrigin(properties)).build();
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

  private Message.Builder advisory(Destination topic, long timeMillis, byte[] properties) {
    return Message.builder(nextId(), topic)
        .type("Advisory")
        .timestamp(timeMillis)
        .brokerInTime(timeMillis)
        .properties(properties);
  }

  private byte[] withOrigin(Map<String, Object> properties) {
    return MessageProperties.with(originProperties, properties);
  }

  private byte[] headingOf(Event.OfMessage event) {
    return withOrigin(plainProperties(event));
  }

  private MessageId nextId() {
    return new MessageId(producer, ++lastId);
  }

  /** What, where, who and why. */
  private static Map<String, Object> plainProperties(Event event) {
    Map<String, Object> properties = new LinkedHashMap<>(32);
    properties.put(TYPE, event.type().text());
    putText(properties, "eventDestination", event.destination());
    putText(properties, "reason", event.reason());
    ConnectionDetails connection = event.connection();
    if (connection != null) {
      putText(properties, "connectionId", connection.connectionId());
      putText(properties, "clientId", connection.clientId());
      putText(properties, "remoteAddress", connection.remoteAddress());
      putText(properties, "userName", connection.userName());
    }
    if (event instanceof Event.OfMessage of) {
      putText(properties, MESSAGE_DESTINATION, of.destination());
      putText(properties, "consumerId", of.consumer());
    }
    return properties;
  }

  private static Message subjectOf(Event.OfMessage event, boolean includeBody) {
    Message message = event.message().routedTo(event.destination());
    return includeBody ? message : message.withoutBody();
  }

  /** Returns the subject, and adds the properties that are particular to the event. */
  private @Nullable Subject describe(Event event, boolean includeBody, Map<String, Object> into) {
    EventType type = event.type();
    if (event instanceof Event.OfMessage of) {
      into.put(MESSAGE_ID, of.message().id().toString());
      if (of.discardedCount() > 0) {
        into.put("discardedCount", of.discardedCount());
      }
      return subjectOf(of, includeBody);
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
          by == null ? null : by.connectionId(),
          of.brokerPath());
    } else if (event instanceof Event.OfBridge of) {
      into.put("started", type == EventType.BRIDGE_STARTED);
      into.put("remoteBrokerName", of.remote().brokerName());
      if (type == EventType.BRIDGE_STARTED) {
        into.put("createdByDuplex", of.byDuplex());
        into.put("remoteIp", of.connection().remoteAddress());
      }
      return of.remote();
    } else if (event instanceof Event.OfOperator of) {
      into.put("action", of.action());
      putText(into, "target", of.target());
      if (of.count() != null) {
        into.put("count", of.count());
      }
    } else if (event instanceof Event.Full full) {
      into.put("usageName", full.shortage().limitName());
      into.put("usageCount", full.shortage().usedBytes());
    }
    return null;
  }

  private static void putText(Map<String, Object> properties, String name, @Nullable Object value) {
    String text = value == null ? "" : value.toString();
    if (!text.isEmpty()) {
      properties.put(name, text);
    }
  }
}
