package io.heraldmq.client;

import io.heraldmq.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A message whose body is a serialized object. */
final class ObjectContent extends ClientMessage implements ObjectMessage {
  private final Trust trust;
  private byte @Nullable [] own;

  ObjectContent(Trust trust) {
    this.trust = trust;
  }

  @Override
  BodyType bodyType() {
    return BodyType.OBJECT;
  }

  @Override
  byte @Nullable [] encodeBody() throws JMSException {
    return own == null ? receivedBody() : own;
  }

  @Override
  @Nullable Object body() throws JMSException {
    return getObject();
  }

  @Override
  public void clearBody() {
    super.clearBody();
    own = null;
  }

  @Override
  public void setObject(@Nullable Serializable object) throws JMSException {
    checkWritable();
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    } catch (IOException e) {
      throw Errors.caused(new MessageFormatException("The object cannot be serialized: " + e), e);
    }
    own = object == null ? null : bytes.toByteArray();
  }

  @Override
  public @Nullable Serializable getObject() throws JMSException {
    byte[] body = encodeBody();
    try {
      // What this application put in itself needs no check.
      return body == null ? null : (own == null ? trust : Trust.ALL).read(body);
    } catch (IOException | ClassNotFoundException e) {
      throw unreadable(e);
    }
  }
}
