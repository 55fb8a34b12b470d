package io.heraldmq.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.message.MessageId;
import jakarta.jms.Destination;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/** The header fields of a message. */
abstract class Headers implements Message {
  /** A {@link MessageId} until someone asks for its text. */
  private @Nullable Object id;

  private long timestamp;
  private @Nullable String correlationId;
  private @Nullable Destination replyTo;
  private @Nullable Destination destination;
  private int deliveryMode = DEFAULT_DELIVERY_MODE;
  private boolean redelivered;
  private @Nullable String type;
  private long expiration;
  private long deliveryTime;
  private int priority = DEFAULT_PRIORITY;

  final void setId(MessageId id) {
    this.id = id;
  }

  @Override
  public final @Nullable String getJMSMessageID() {
    return id == null ? null : id.toString();
  }

  @Override
  public final void setJMSMessageID(@Nullable String id) {
    this.id = id;
  }

  @Override
  public final byte @Nullable [] getJMSCorrelationIDAsBytes() {
    return correlationId == null ? null : correlationId.getBytes(UTF_8);
  }

  @Override
  public final void setJMSCorrelationIDAsBytes(byte @Nullable [] bytes) {
    correlationId = bytes == null ? null : new String(bytes, UTF_8);
  }

  @Override
  public final long getJMSTimestamp() {
    return timestamp;
  }

  @Override
  public final void setJMSTimestamp(long timestamp) {
    this.timestamp = timestamp;
  }

  @Override
  public final @Nullable String getJMSCorrelationID() {
    return correlationId;
  }

  @Override
  public final void setJMSCorrelationID(@Nullable String correlationId) {
    this.correlationId = correlationId;
  }

  @Override
  public final @Nullable Destination getJMSReplyTo() {
    return replyTo;
  }

  @Override
  public final void setJMSReplyTo(@Nullable Destination replyTo) {
    this.replyTo = replyTo;
  }

  @Override
  public final @Nullable Destination getJMSDestination() {
    return destination;
  }

  @Override
  public final void setJMSDestination(@Nullable Destination destination) {
    this.destination = destination;
  }

  @Override
  public final int getJMSDeliveryMode() {
    return deliveryMode;
  }

  @Override
  public final void setJMSDeliveryMode(int deliveryMode) {
    this.deliveryMode = deliveryMode;
  }

  @Override
  public final boolean getJMSRedelivered() {
    return redelivered;
  }

  @Override
  public final void setJMSRedelivered(boolean redelivered) {
    this.redelivered = redelivered;
  }

  @Override
  public final @Nullable String getJMSType() {
    return type;
  }

  @Override
  public final void setJMSType(@Nullable String type) {
    this.type = type;
  }

  @Override
  public final long getJMSExpiration() {
    return expiration;
  }

  @Override
  public final void setJMSExpiration(long expiration) {
    this.expiration = expiration;
  }

  @Override
  public final long getJMSDeliveryTime() {
    return deliveryTime;
  }

  @Override
  public final void setJMSDeliveryTime(long deliveryTime) {
    this.deliveryTime = deliveryTime;
  }

  @Override
  public final int getJMSPriority() {
    return priority;
  }

  @Override
  public final void setJMSPriority(int priority) {
    this.priority = priority;
  }
}
