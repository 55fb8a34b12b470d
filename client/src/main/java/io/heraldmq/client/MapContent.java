package io.heraldmq.client;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.MessageProperties;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is named values. */
final class MapContent extends ClientMessage implements MapMessage {
  private @Nullable Map<String, @Nullable Object> entries;

  @Override
  BodyType bodyType() {
    return BodyType.MAP;
  }

  @Override
  byte @Nullable [] encodeBody() throws JMSException {
    return entries == null ? receivedBody() : MessageProperties.encode(entries);
  }

  @Override
  @Nullable Object body() throws JMSException {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>(entries());
    copy.replaceAll((name, value) -> Values.copy(value));
    return copy.isEmpty() ? null : copy;
  }

  @Override
  public void clearBody() {
    super.clearBody();
    entries = null;
  }

  @Override
  public Enumeration<String> getMapNames() throws JMSException {
    return Collections.enumeration(List.copyOf(entries().keySet()));
  }

  @Override
  public boolean itemExists(String name) throws JMSException {
    return entries().containsKey(name);
  }

  @Override
  public @Nullable Object getObject(String name) throws JMSException {
    return Values.copy(entries().get(name));
  }

  @Override
  public void setObject(String name, @Nullable Object value) throws JMSException {
    checkWritable();
    entries().put(Values.name(name), Values.item(value));
  }

  @Override
  public boolean getBoolean(String name) throws JMSException {
    return Values.toBoolean(getObject(name));
  }

  @Override
  public void setBoolean(String name, boolean value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public byte getByte(String name) throws JMSException {
    return Values.toByte(getObject(name));
  }

  @Override
  public void setByte(String name, byte value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public short getShort(String name) throws JMSException {
    return Values.toShort(getObject(name));
  }

  @Override
  public void setShort(String name, short value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public int getInt(String name) throws JMSException {
    return Values.toInt(getObject(name));
  }

  @Override
  public void setInt(String name, int value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public long getLong(String name) throws JMSException {
    return Values.toLong(getObject(name));
  }

  @Override
  public void setLong(String name, long value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public float getFloat(String name) throws JMSException {
    return Values.toFloat(getObject(name));
  }

  @Override
  public void setFloat(String name, float value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public double getDouble(String name) throws JMSException {
    return Values.toDouble(getObject(name));
  }

  @Override
  public void setDouble(String name, double value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public char getChar(String name) throws JMSException {
    return Values.toChar(getObject(name));
  }

  @Override
  public void setChar(String name, char value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public @Nullable String getString(String name) throws JMSException {
    return Values.toText(getObject(name));
  }

  @Override
  public void setString(String name, @Nullable String value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public byte @Nullable [] getBytes(String name) throws JMSException {
    Object value = getObject(name);
    if (value != null && !(value instanceof byte[])) {
      throw Values.mismatch(value, "byte[]");
    }
    return (byte[]) value;
  }

  @Override
  public void setBytes(String name, byte @Nullable [] value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
    Objects.checkFromIndexSize(offset, length, value.length);
    setObject(name, Arrays.copyOfRange(value, offset, offset + length));
  }

  private Map<String, @Nullable Object> entries() throws JMSException {
    if (entries == null) {
      try {
        entries = MessageProperties.decode(receivedBody());
      } catch (MalformedPropertiesException e) {
        throw unreadable(e);
      }
    }
    return entries;
  }
}
