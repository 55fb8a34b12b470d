package io.heraldmq.client;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/** A message's typed properties, in terms of its untyped ones. */
interface PropertyAccess extends Message {
  @Override
  default boolean getBooleanProperty(String name) throws JMSException {
    return Values.toBoolean(getObjectProperty(name));
  }

  @Override
  default void setBooleanProperty(String name, boolean value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default byte getByteProperty(String name) throws JMSException {
    return Values.toByte(getObjectProperty(name));
  }

  @Override
  default void setByteProperty(String name, byte value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default short getShortProperty(String name) throws JMSException {
    return Values.toShort(getObjectProperty(name));
  }

  @Override
  default void setShortProperty(String name, short value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default int getIntProperty(String name) throws JMSException {
    return Values.toInt(getObjectProperty(name));
  }

  @Override
  default void setIntProperty(String name, int value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default long getLongProperty(String name) throws JMSException {
    return Values.toLong(getObjectProperty(name));
  }

  @Override
  default void setLongProperty(String name, long value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default float getFloatProperty(String name) throws JMSException {
    return Values.toFloat(getObjectProperty(name));
  }

  @Override
  default void setFloatProperty(String name, float value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default double getDoubleProperty(String name) throws JMSException {
    return Values.toDouble(getObjectProperty(name));
  }

  @Override
  default void setDoubleProperty(String name, double value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  default @Nullable String getStringProperty(String name) throws JMSException {
    return Values.toText(getObjectProperty(name));
  }

  @Override
  default void setStringProperty(String name, @Nullable String value) throws JMSException {
    setObjectProperty(name, value);
  }
}
