package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.StreamBody;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is a row of values. A read that fails does not move on. */
final class StreamContent extends ClientMessage implements StreamMessage {
  private static final int BETWEEN_ITEMS = -1;

  private interface Conversion<T> {
    T apply(@Nullable Object item) throws JMSException;
  }

  private @Nullable List<@Nullable Object> items;
  private int position;
  private int bytesRead = BETWEEN_ITEMS;

  @Override
  BodyType bodyType() {
    return BodyType.STREAM;
  }

  @Override
  byte @Nullable [] encodeBody() throws JMSException {
    return items == null ? receivedBody() : StreamBody.encode(items);
  }

  @Override
  @Nullable Object body() throws JMSException {
    throw new MessageFormatException("A stream message's body cannot be read as one object");
  }

  @Override
  public void clearBody() {
    super.clearBody();
    items = null;
  }

  @Override
  public void reset() {
    makeReadOnly();
    position = 0;
    bytesRead = BETWEEN_ITEMS;
  }

  @Override
  public @Nullable Object readObject() throws JMSException {
    Object value = Values.copy(nextWhole());
    position++;
    return value;
  }

  @Override
  public void writeObject(@Nullable Object value) throws JMSException {
    checkWritable();
    items().add(Values.item(value));
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return read(Values::toBoolean);
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writeObject(value);
  }

  @Override
  public byte readByte() throws JMSException {
    return read(Values::toByte);
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    writeObject(value);
  }

  @Override
  public short readShort() throws JMSException {
    return read(Values::toShort);
  }

  @Override
  public void writeShort(short value) throws JMSException {
    writeObject(value);
  }

  @Override
  public int readInt() throws JMSException {
    return read(Values::toInt);
  }

  @Override
  public void writeInt(int value) throws JMSException {
    writeObject(value);
  }

  @Override
  public long readLong() throws JMSException {
    return read(Values::toLong);
  }

  @Override
  public void writeLong(long value) throws JMSException {
    writeObject(value);
  }

  @Override
  public float readFloat() throws JMSException {
    return read(Values::toFloat);
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    writeObject(value);
  }

  @Override
  public double readDouble() throws JMSException {
    return read(Values::toDouble);
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    writeObject(value);
  }

  @Override
  public char readChar() throws JMSException {
    return read(Values::toChar);
  }

  @Override
  public void writeChar(char value) throws JMSException {
    writeObject(value);
  }

  @Override
  public @Nullable String readString() throws JMSException {
    String value = Values.toText(nextWhole());
    position++;
    return value;
  }

  @Override
  public void writeString(@Nullable String value) throws JMSException {
    writeObject(value);
  }

  @Override
  public int readBytes(byte[] into) throws JMSException {
    Object item = current();
    if (item == null) {
      position++;
      return -1;
    }
    if (!(item instanceof byte[] bytes)) {
      throw Values.mismatch(item, "byte[]");
    }
    int from = Math.max(0, bytesRead);
    int count = Math.min(into.length, bytes.length - from);
    int result = bytesRead == bytes.length ? -1 : count;
    System.arraycopy(bytes, from, into, 0, count);
    bytesRead = from + count;
    if (result < into.length) {
      position++;
      bytesRead = BETWEEN_ITEMS;
    }
    return result;
  }

  @Override
  public void writeBytes(byte @Nullable [] value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    Objects.checkFromIndexSize(offset, length, value.length);
    writeObject(Arrays.copyOfRange(value, offset, offset + length));
  }

  private <T> T read(Conversion<T> conversion) throws JMSException {
    T value = conversion.apply(nextWhole());
    position++;
    return value;
  }

  private @Nullable Object nextWhole() throws JMSException {
    if (bytesRead != BETWEEN_ITEMS && current() instanceof byte[] bytes) {
      if (bytesRead < bytes.length) {
        throw new MessageFormatException("The bytes before this value have not all been read");
      }
      position++;
      bytesRead = BETWEEN_ITEMS;
    }
    return current();
  }

  private @Nullable Object current() throws JMSException {
    checkReadable();
    if (position >= items().size()) {
      throw new MessageEOFException("The stream has no more values");
    }
    return items().get(position);
  }

  private List<@Nullable Object> items() throws JMSException {
    if (items == null) {
      try {
        items = StreamBody.decode(requireNonNullElse(receivedBody(), new byte[0]));
      } catch (MalformedPropertiesException e) {
        throw unreadable(e);
      }
    }
    return items;
  }
}
