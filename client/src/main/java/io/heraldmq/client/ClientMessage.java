package io.heraldmq.client;

import io.heraldmq.message.Bodies;
import io.heraldmq.message.BodyType;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message without a body, and the base of the others. What it received is decoded when read. */
class ClientMessage extends Headers implements HeraldMessage, PropertyAccess {
  // A small compressed body can claim to be a thousand times its size.
  private static final int MOST_UNPACKED_BYTES = 100 << 20;

  private @Nullable Delivery delivery;
  private int deliveryCount;

  /** What arrived, for as long as its body is this message's. */
  private io.heraldmq.message.@Nullable Message bodySource;

  private @Nullable Map<String, @Nullable Object> properties;
  private boolean bodyReadOnly;
  private boolean propertiesReadOnly;

  BodyType bodyType() {
    return BodyType.NONE;
  }

  /** Nobody may change the array. */
  byte @Nullable [] encodeBody() throws JMSException {
    return null;
  }

  /** What {@link #getBody} returns. */
  @Nullable Object body() throws JMSException {
    return null;
  }

  /** Takes its body and properties from the delivery. */
  final void receive(Delivery source) {
    delivery = source;
    deliveryCount = source.redeliveries + 1;
    bodySource = source.wire.message();
    bodyReadOnly = true;
    propertiesReadOnly = true;
  }

  /** Takes the place of a received message, with its own body and properties. */
  final void standFor(Delivery source) throws JMSException {
    properties();
    delivery = source;
    bodyReadOnly = true;
  }

  /** Null if there is none, or it is empty. */
  final byte @Nullable [] receivedBody() throws JMSException {
    try {
      byte[] body = bodySource == null ? null : Bodies.plain(bodySource, MOST_UNPACKED_BYTES);
      return body == null || body.length == 0 ? null : body;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  final void makeReadOnly() {
    bodyReadOnly = true;
  }

  final void checkWritable() throws MessageNotWriteableException {
    if (bodyReadOnly) {
      throw new MessageNotWriteableException("The body is read-only until clearBody is called");
    }
  }

  final void checkReadable() throws MessageNotReadableException {
    if (!bodyReadOnly) {
      throw new MessageNotReadableException("The body is write-only until reset is called");
    }
  }

  static MessageFormatException unreadable(Exception cause) {
    return Errors.caused(
        new MessageFormatException("The message cannot be read: " + cause.getMessage()), cause);
  }

  final boolean mayHaveProperties() {
    return properties != null || delivery != null;
  }

  final Map<String, @Nullable Object> properties() throws JMSException {
    if (properties == null) {
      properties =
          delivery == null
              ? new LinkedHashMap<>()
              : Incoming.properties(delivery.wire.message(), deliveryCount);
    }
    return properties;
  }

  @Override
  public final @Nullable Object getObjectProperty(String name) throws JMSException {
    Object value = properties().get(name);
    return value != null || delivery == null ? value : Incoming.unlisted(delivery.wire, name);
  }

  @Override
  public final void setObjectProperty(String name, @Nullable Object value) throws JMSException {
    Values.name(name);
    if (propertiesReadOnly) {
      throw new MessageNotWriteableException(
          "The properties are read-only until clearProperties is called");
    }
    properties().put(name, Values.property(value));
  }

  @Override
  public final boolean propertyExists(String name) throws JMSException {
    return properties().containsKey(name) || getObjectProperty(name) != null;
  }

  @Override
  public final Enumeration<String> getPropertyNames() throws JMSException {
    return Collections.enumeration(List.copyOf(properties().keySet()));
  }

  @Override
  public final void clearProperties() {
    properties = new LinkedHashMap<>();
    propertiesReadOnly = false;
  }

  @Override
  public void clearBody() {
    bodySource = null;
    bodyReadOnly = false;
  }

  @Override
  public <T> @Nullable T getBody(Class<T> type) throws JMSException {
    Object body = body();
    if (body != null && !type.isInstance(body)) {
      throw Values.mismatch(body, type.getTypeName());
    }
    return type.cast(body);
  }

  @Override
  @SuppressWarnings("rawtypes") // As the interface has it.
  public final boolean isBodyAssignableTo(Class type) throws JMSException {
    try {
      Object body = body();
      return body == null || type.isInstance(body);
    } catch (MessageFormatException e) {
      return false;
    }
  }

  @Override
  public final void acknowledge() throws JMSException {
    if (delivery != null) {
      delivery.subscription.session.acknowledge(delivery);
    }
  }

  @Override
  public final @Nullable Destination getOriginalDestination() {
    return delivery == null
        ? null
        : NamedDestination.orNull(delivery.wire.message().originalDestination());
  }

  @Override
  public final byte[] getEncodedBody() throws JMSException {
    byte[] body = encodeBody();
    return body == null ? new byte[0] : body.clone();
  }

  @Override
  public final String toString() {
    return bodyType() + " message " + getJMSMessageID() + " for " + getJMSDestination();
  }
}
