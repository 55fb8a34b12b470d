package io.heraldmq.benchmarks;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * One thread's buffer for message bodies. A body names its producer, its place in that producer's
 * order and a time; the rest is random bytes that follow from the place, so each can be checked.
 */
final class Body {
  static final int USUAL_SIZE = 1024;
  static final int MARK = 0xC0DEFACE;
  private static final int PRODUCER_AT = 4;
  private static final int SEQUENCE_AT = 8;
  private static final int TIME_AT = 12;
  private static final int FILLER_AT = 20;
  private static final int POOL_SPAN = 1 << 20;
  private static final byte[] POOL = new byte[POOL_SPAN + USUAL_SIZE];

  static {
    new Random(1).nextBytes(POOL);
  }

  final byte[] bytes;
  private final ByteBuffer fields;

  Body(int size) {
    bytes = new byte[size];
    fields = ByteBuffer.wrap(bytes);
  }

  Body fill(int producer, int sequence, long time) {
    fields.putInt(0, MARK).putInt(PRODUCER_AT, producer).putInt(SEQUENCE_AT, sequence);
    fields.putLong(TIME_AT, time);
    System.arraycopy(POOL, fillerStart(), bytes, FILLER_AT, bytes.length - FILLER_AT);
    return this;
  }

  Message toMessage(Session session) throws JMSException {
    BytesMessage message = session.createBytesMessage();
    message.writeBytes(bytes);
    return message;
  }

  Body read(@Nullable Message message) throws JMSException {
    if (message instanceof BytesMessage content && content.getBodyLength() == bytes.length) {
      content.readBytes(bytes);
      return verify();
    }
    throw new FailedCheck(message == null ? "no message came" : "a wrong body came");
  }

  Body verify() {
    int from = fillerStart();
    int to = from + bytes.length - FILLER_AT;
    boolean whole = Arrays.equals(bytes, FILLER_AT, bytes.length, POOL, from, to);
    if (!whole || fields.getInt(0) != MARK) {
      throw new FailedCheck("message " + sequence() + " has a damaged body");
    }
    return this;
  }

  int producer() {
    return fields.getInt(PRODUCER_AT);
  }

  int sequence() {
    return fields.getInt(SEQUENCE_AT);
  }

  long time() {
    return fields.getLong(TIME_AT);
  }

  private int fillerStart() {
    return (sequence() * 1031 + producer() * 65_537) & (POOL_SPAN - 1);
  }
}
