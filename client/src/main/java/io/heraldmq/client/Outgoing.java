package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** Makes what travels of an application's message. */
final class Outgoing {
  static final String DELIVERY_COUNT = "JMSXDeliveryCount";
  static final String GROUP_ID = "JMSXGroupID";
  static final String GROUP_SEQUENCE = "JMSXGroupSeq";
  static final String USER_ID = "JMSXUserID";

  /** A delayed message's timestamp and delivery time, for which OpenWire has just one field. */
  static final String DELAY_TIMES = "JMS_HeraldDelayTimes";

  private Outgoing() {}

  /** The headers that a send sets must have been set. */
  static Message of(
      ClientMessage source, MessageId id, Destination target, long delayMillis, boolean compresses)
      throws JMSException {
    jakarta.jms.Destination replyTo = source.getJMSReplyTo();
    Message.Builder message =
        Message.builder(id, target)
            .bodyType(source.bodyType())
            .replyTo(replyTo == null ? null : NamedDestination.of(replyTo).wire())
            .correlationId(source.getJMSCorrelationID())
            .type(source.getJMSType())
            .persistent(source.getJMSDeliveryMode() == DeliveryMode.PERSISTENT)
            .priority((byte) source.getJMSPriority())
            .expiration(source.getJMSExpiration())
            // A scheduler moves the expiration by as much as it moves the timestamp.
            .timestamp(delayMillis > 0 ? source.getJMSDeliveryTime() : source.getJMSTimestamp());
    try {
      byte[] body = source.encodeBody();
      message.content(body);
      if (compresses && body != null) {
        message.content(compress(body, source.bodyType())).compressed(true);
      }
      if (source.mayHaveProperties() || delayMillis > 0) {
        addProperties(source, delayMillis, message);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw Errors.caused(new MessageFormatException(e.getMessage()), e);
    }
    return (source instanceof BlobContent blob ? message.blob(blob.publish(id)) : message).build();
  }

  private static void addProperties(ClientMessage source, long delayMillis, Message.Builder message)
      throws JMSException {
    Map<String, @Nullable Object> properties = new LinkedHashMap<>(source.properties());
    properties.remove(DELIVERY_COUNT);
    message.groupId(Values.toText(properties.remove(GROUP_ID)));
    message.groupSequence(Values.toInt(requireNonNullElse(properties.remove(GROUP_SEQUENCE), 0)));
    message.userId(Values.toText(properties.remove(USER_ID)));
    if (delayMillis > 0) {
      // ActiveMQ would take a message with this for one that has had its wait.
      properties.remove("scheduledJobId");
      properties.put("AMQ_SCHEDULED_DELAY", delayMillis);
      properties.put(DELAY_TIMES, List.of(source.getJMSTimestamp(), source.getJMSDeliveryTime()));
    }
    message.properties(properties.isEmpty() ? null : MessageProperties.encode(properties));
  }

  private static byte[] compress(byte[] body, BodyType type) throws IOException {
    var packed = new ByteArrayOutputStream();
    if (type == BodyType.BYTES) {
      new DataOutputStream(packed).writeInt(body.length);
    }
    try (var deflater = new DeflaterOutputStream(packed)) {
      deflater.write(body);
    }
    return packed.toByteArray();
  }
}
