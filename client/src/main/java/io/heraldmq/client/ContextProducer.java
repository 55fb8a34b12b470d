package io.heraldmq.client;

import static io.heraldmq.client.Errors.call;
import static io.heraldmq.client.Errors.run;

import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The simplified API's producer: only settings, for the sends of its context's one producer. */
final class ContextProducer implements JMSProducer, Transformable {
  private final ClientSession session;
  private final ClientProducer producer;
  private final SendOptions options = new SendOptions();

  /** Holds the headers and properties that each message is given. */
  private final ClientMessage template = new ClientMessage();

  private @Nullable CompletionListener listener;
  private @Nullable MessageTransformer transformer;

  ContextProducer(ClientSession session, ClientProducer producer) {
    this.session = session;
    this.producer = producer;
    transformer = session.getTransformer();
  }

  @Override
  public JMSProducer send(Destination destination, Message message) {
    run(() -> producer.send(destination, decorated(message), options, listener, transformer));
    return this;
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable String body) {
    return send(destination, call(() -> session.createTextMessage(body)));
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
    MapMessage message = call(session::createMapMessage);
    if (body != null) {
      body.forEach((name, value) -> run(() -> message.setObject(name, value)));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, byte @Nullable [] body) {
    BytesMessage message = call(session::createBytesMessage);
    if (body != null) {
      run(() -> message.writeBytes(body));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Serializable body) {
    return send(destination, call(() -> session.createObjectMessage(body)));
  }

  private Message decorated(@Nullable Message message) throws JMSException {
    if (message == null) {
      throw new MessageFormatException("There is no message to send");
    }
    for (var property : template.properties().entrySet()) {
      message.setObjectProperty(property.getKey(), property.getValue());
    }
    if (getJMSCorrelationID() != null) {
      message.setJMSCorrelationID(getJMSCorrelationID());
    }
    if (getJMSType() != null) {
      message.setJMSType(getJMSType());
    }
    if (getJMSReplyTo() != null) {
      message.setJMSReplyTo(getJMSReplyTo());
    }
    return message;
  }

  @Override
  public void setTransformer(@Nullable MessageTransformer transformer) {
    this.transformer = transformer;
  }

  @Override
  public @Nullable MessageTransformer getTransformer() {
    return transformer;
  }

  @Override
  public JMSProducer setAsync(@Nullable CompletionListener value) {
    listener = value;
    return this;
  }

  @Override
  public @Nullable CompletionListener getAsync() {
    return listener;
  }

  @Override
  public JMSProducer setDisableMessageID(boolean value) {
    options.withoutId = value;
    return this;
  }

  @Override
  public boolean getDisableMessageID() {
    return options.withoutId;
  }

  @Override
  public JMSProducer setDisableMessageTimestamp(boolean value) {
    options.withoutTimestamp = value;
    return this;
  }

  @Override
  public boolean getDisableMessageTimestamp() {
    return options.withoutTimestamp;
  }

  @Override
  public JMSProducer setDeliveryMode(int value) {
    run(() -> options.setDeliveryMode(value));
    return this;
  }

  @Override
  public int getDeliveryMode() {
    return options.deliveryMode;
  }

  @Override
  public JMSProducer setPriority(int value) {
    run(() -> options.setPriority(value));
    return this;
  }

  @Override
  public int getPriority() {
    return options.priority;
  }

  @Override
  public JMSProducer setTimeToLive(long value) {
    options.timeToLiveMillis = value;
    return this;
  }

  @Override
  public long getTimeToLive() {
    return options.timeToLiveMillis;
  }

  @Override
  public JMSProducer setDeliveryDelay(long value) {
    run(() -> options.setDelayMillis(value));
    return this;
  }

  @Override
  public long getDeliveryDelay() {
    return options.delayMillis;
  }

  @Override
  public JMSProducer setJMSCorrelationIDAsBytes(byte @Nullable [] value) {
    template.setJMSCorrelationIDAsBytes(value);
    return this;
  }

  @Override
  public byte @Nullable [] getJMSCorrelationIDAsBytes() {
    return template.getJMSCorrelationIDAsBytes();
  }

  @Override
  public JMSProducer setJMSCorrelationID(@Nullable String value) {
    template.setJMSCorrelationID(value);
    return this;
  }

  @Override
  public @Nullable String getJMSCorrelationID() {
    return template.getJMSCorrelationID();
  }

  @Override
  public JMSProducer setJMSType(@Nullable String value) {
    template.setJMSType(value);
    return this;
  }

  @Override
  public @Nullable String getJMSType() {
    return template.getJMSType();
  }

  @Override
  public JMSProducer setJMSReplyTo(@Nullable Destination value) {
    template.setJMSReplyTo(value);
    return this;
  }

  @Override
  public @Nullable Destination getJMSReplyTo() {
    return template.getJMSReplyTo();
  }

  @Override
  public JMSProducer setProperty(String name, boolean value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public boolean getBooleanProperty(String name) {
    return call(() -> template.getBooleanProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, byte value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public byte getByteProperty(String name) {
    return call(() -> template.getByteProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, short value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public short getShortProperty(String name) {
    return call(() -> template.getShortProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, int value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public int getIntProperty(String name) {
    return call(() -> template.getIntProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, long value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public long getLongProperty(String name) {
    return call(() -> template.getLongProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, float value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public float getFloatProperty(String name) {
    return call(() -> template.getFloatProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, double value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public double getDoubleProperty(String name) {
    return call(() -> template.getDoubleProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, @Nullable String value) {
    return setProperty(name, (Object) value);
  }

  @Override
  public @Nullable String getStringProperty(String name) {
    return Errors.callOrNull(() -> template.getStringProperty(name));
  }

  @Override
  public JMSProducer setProperty(String name, @Nullable Object value) {
    run(() -> template.setObjectProperty(name, value));
    return this;
  }

  @Override
  public @Nullable Object getObjectProperty(String name) {
    return call(template::properties).get(name);
  }

  @Override
  public JMSProducer clearProperties() {
    template.clearProperties();
    return this;
  }

  @Override
  public boolean propertyExists(String name) {
    return getPropertyNames().contains(name);
  }

  @Override
  public Set<String> getPropertyNames() {
    return Collections.unmodifiableSet(call(template::properties).keySet());
  }
}
