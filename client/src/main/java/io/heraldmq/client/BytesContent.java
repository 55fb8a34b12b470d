package io.heraldmq.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.BodyType;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is bytes. A read that fails does not move on. */
final class BytesContent extends ClientMessage implements BytesMessage {
  private static final byte[] NONE = new byte[0];

  /** A full array is never written to again, so a send may share it. */
  private ByteBuffer written = ByteBuffer.wrap(NONE);

  private @Nullable ByteBuffer reading;

  @Override
  BodyType bodyType() {
    return BodyType.BYTES;
  }

  @Override
  byte @Nullable [] encodeBody() throws JMSException {
    if (written.position() == 0) {
      return receivedBody();
    }
    return written.hasRemaining()
        ? Arrays.copyOf(written.array(), written.position())
        : written.array();
  }

  @Override
  @Nullable Object body() throws JMSException {
    return Values.copy(encodeBody());
  }

  @Override
  public <T> @Nullable T getBody(Class<T> type) throws JMSException {
    reset();
    return super.getBody(type);
  }

  @Override
  public void clearBody() {
    super.clearBody();
    written = ByteBuffer.wrap(NONE);
    reading = null;
  }

  @Override
  public void reset() {
    makeReadOnly();
    reading = null;
  }

  @Override
  public long getBodyLength() throws JMSException {
    return unread(0).limit();
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return readByte() != 0;
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writeByte((byte) (value ? 1 : 0));
  }

  @Override
  public int readUnsignedByte() throws JMSException {
    return Byte.toUnsignedInt(readByte());
  }

  @Override
  public int readUnsignedShort() throws JMSException {
    return Short.toUnsignedInt(readShort());
  }

  @Override
  public byte readByte() throws JMSException {
    return unread(Byte.BYTES).get();
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    room(Byte.BYTES).put(value);
  }

  @Override
  public short readShort() throws JMSException {
    return unread(Short.BYTES).getShort();
  }

  @Override
  public void writeShort(short value) throws JMSException {
    room(Short.BYTES).putShort(value);
  }

  @Override
  public int readInt() throws JMSException {
    return unread(Integer.BYTES).getInt();
  }

  @Override
  public void writeInt(int value) throws JMSException {
    room(Integer.BYTES).putInt(value);
  }

  @Override
  public long readLong() throws JMSException {
    return unread(Long.BYTES).getLong();
  }

  @Override
  public void writeLong(long value) throws JMSException {
    room(Long.BYTES).putLong(value);
  }

  @Override
  public float readFloat() throws JMSException {
    return unread(Float.BYTES).getFloat();
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    room(Float.BYTES).putFloat(value);
  }

  @Override
  public double readDouble() throws JMSException {
    return unread(Double.BYTES).getDouble();
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    room(Double.BYTES).putDouble(value);
  }

  @Override
  public char readChar() throws JMSException {
    return unread(Character.BYTES).getChar();
  }

  @Override
  public void writeChar(char value) throws JMSException {
    room(Character.BYTES).putChar(value);
  }

  @Override
  public String readUTF() throws JMSException {
    ByteBuffer in = unread(Short.BYTES);
    int start = in.position();
    int length = Short.BYTES + in.getChar(start);
    try {
      var bytes = new ByteArrayInputStream(unread(length).array(), start, length);
      String text = new DataInputStream(bytes).readUTF();
      in.position(start + length);
      return text;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public void writeUTF(String value) throws JMSException {
    var bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(value);
    } catch (IOException e) {
      throw Errors.caused(new MessageFormatException("writeUTF takes up to 65,535 bytes"), e);
    }
    writeBytes(bytes.toByteArray());
  }

  @Override
  public int readBytes(byte[] into) throws JMSException {
    return readBytes(into, into.length);
  }

  @Override
  public int readBytes(byte[] into, int length) throws JMSException {
    ByteBuffer in = unread(0);
    Objects.checkFromIndexSize(0, length, into.length);
    if (!in.hasRemaining()) {
      return -1;
    }
    int count = Math.min(length, in.remaining());
    in.get(into, 0, count);
    return count;
  }

  @Override
  public void writeBytes(byte[] value) throws JMSException {
    writeBytes(value, 0, value.length);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    room(length).put(value, offset, length);
  }

  @Override
  public void writeObject(Object value) throws JMSException {
    if (requireNonNull(value, "A bytes message cannot hold null") instanceof byte[] bytes) {
      writeBytes(bytes);
    } else if (value instanceof String text) {
      writeUTF(text);
    } else if (value instanceof Boolean flag) {
      writeBoolean(flag);
    } else if (value instanceof Byte number) {
      writeByte(number);
    } else if (value instanceof Short number) {
      writeShort(number);
    } else if (value instanceof Integer number) {
      writeInt(number);
    } else if (value instanceof Long number) {
      writeLong(number);
    } else if (value instanceof Float number) {
      writeFloat(number);
    } else if (value instanceof Double number) {
      writeDouble(number);
    } else if (value instanceof Character letter) {
      writeChar(letter);
    } else {
      throw Values.mismatch(value, "part of a bytes message");
    }
  }

  private ByteBuffer unread(int bytes) throws JMSException {
    checkReadable();
    if (reading == null) {
      reading = ByteBuffer.wrap(requireNonNullElse(encodeBody(), NONE));
    }
    if (reading.remaining() < bytes) {
      throw new MessageEOFException("The body has too few bytes left");
    }
    return reading;
  }

  private ByteBuffer room(int bytes) throws JMSException {
    checkWritable();
    if (written.remaining() < bytes) {
      int capacity = Math.max(2 * written.capacity(), written.position() + bytes);
      written = ByteBuffer.allocate(capacity).put(written.flip());
    }
    return written;
  }
}
