package io.heraldmq.client;

import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.openwire.WireMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes an application's message of a delivery. */
final class Incoming {
  private Incoming() {}

  static ClientMessage message(Delivery delivery) throws JMSException {
    Message source = delivery.wire.message();
    ClientConnection connection = delivery.subscription.session.connection;
    ClientMessage message =
        switch (source.bodyType()) {
          case NONE -> new ClientMessage();
          case BYTES -> new BytesContent();
          case MAP -> new MapContent();
          case OBJECT -> new ObjectContent(connection.trust);
          case STREAM -> new StreamContent();
          case TEXT -> new TextContent();
          case BLOB -> new BlobContent(connection.blobs, source.blob());
        };
    message.receive(delivery);
    message.setId(source.id());
    message.setJMSDestination(connection.destination(source.destination()));
    message.setJMSReplyTo(
        source.replyTo() == null ? null : connection.destination(source.replyTo()));
    message.setJMSCorrelationID(source.correlationId());
    message.setJMSType(source.type());
    message.setJMSDeliveryMode(
        source.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    message.setJMSPriority(source.priority());
    message.setJMSRedelivered(delivery.redeliveries > 0);
    message.setJMSExpiration(source.expiration());
    message.setJMSTimestamp(source.timestamp());
    message.setJMSDeliveryTime(source.timestamp());
    if (property(source, Outgoing.DELAY_TIMES) instanceof List<?> times
        && times.size() == 2
        && times.get(0) instanceof Long sent
        && times.get(1) instanceof Long due) {
      message.setJMSTimestamp(sent);
      message.setJMSDeliveryTime(due);
    }
    return message;
  }

  /** Null if the properties are damaged, which whoever reads them is told. */
  static @Nullable Object property(Message source, String name) {
    try {
      return MessageProperties.get(source.properties(), name);
    } catch (MalformedPropertiesException e) {
      return null;
    }
  }

  /** With those that OpenWire carries as fields. */
  static Map<String, @Nullable Object> properties(Message source, int deliveryCount)
      throws JMSException {
    Map<String, @Nullable Object> properties;
    try {
      properties = MessageProperties.decode(source.properties());
    } catch (MalformedPropertiesException e) {
      throw ClientMessage.unreadable(e);
    }
    properties.remove(Outgoing.DELAY_TIMES);
    properties.put(Outgoing.DELIVERY_COUNT, deliveryCount);
    if (source.groupId() != null) {
      properties.put(Outgoing.GROUP_ID, source.groupId());
    }
    if (source.groupSequence() != 0) {
      properties.put(Outgoing.GROUP_SEQUENCE, source.groupSequence());
    }
    if (source.userId() != null) {
      properties.put(Outgoing.USER_ID, source.userId());
    }
    return properties;
  }

  /** What the stock client too gives only when asked by name. */
  static @Nullable Object unlisted(WireMessage wire, @Nullable String name) {
    return switch (String.valueOf(name)) {
      case "JMSActiveMQBrokerInTime" -> wire.message().brokerInTime();
      case "JMSActiveMQBrokerOutTime" -> wire.brokerOutTime();
      case "JMSXGroupFirstForConsumer" -> wire.groupFirstForConsumer();
      case "JMSXProducerTXID" -> Objects.toString(wire.message().originalTransactionId(), null);
      case Outgoing.GROUP_SEQUENCE -> wire.message().groupId() == null ? null : 0;
      default -> null;
    };
  }
}
