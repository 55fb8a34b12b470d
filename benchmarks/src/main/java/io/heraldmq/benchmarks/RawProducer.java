package io.heraldmq.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.CommandTypes;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.util.ByteSequence;

/** Writes copies of one encoded message, changing only its two numbers and its body. */
final class RawProducer {
  static final int BATCH = 50;

  /** From here on, the tight encoding gives a sequence number four bytes. */
  private static final int FIRST_SEQUENCE = 1 << 16;

  private static final int COMMAND_MARK = 0x7A7B7C7D;
  private static final int SEQUENCE_MARK = 0x71027304;

  private final RawLink link;
  private final boolean persistent;
  private final Body body = new Body(Body.USUAL_SIZE);
  private final Semaphore room = new Semaphore(Sender.IN_FLIGHT);
  private final ByteBuffer frames;
  private final int commandAt;
  private final int sequenceAt;
  private final int bodyAt;
  private final AtomicInteger sent = new AtomicInteger();

  RawProducer(RawLink link, ActiveMQQueue queue, boolean persistent) throws IOException {
    this.link = link;
    this.persistent = persistent;
    var producer = new ProducerInfo(link.session, 1);
    producer.setDestination(queue);
    // This puts the producer's ID and the queue into the cache that the message refers to.
    link.request(producer);

    var message = new ActiveMQBytesMessage();
    message.setCommandId(COMMAND_MARK);
    message.setMessageId(new MessageId(producer.getProducerId(), SEQUENCE_MARK));
    message.setProducerId(producer.getProducerId());
    message.setDestination(queue);
    message.setPersistent(persistent);
    message.setResponseRequired(persistent);
    message.setPriority((byte) jakarta.jms.Message.DEFAULT_PRIORITY);
    message.setTimestamp(System.currentTimeMillis());
    message.setContent(new ByteSequence(body.fill(0, 0, 0).bytes));
    byte[] frame = link.encode(message);
    commandAt = find(frame, COMMAND_MARK);
    sequenceAt = find(frame, SEQUENCE_MARK);
    bodyAt = find(frame, Body.MARK);
    frames = ByteBuffer.allocateDirect(BATCH * frame.length);
    for (int i = 0; i < BATCH; i++) {
      frames.put(frame);
    }
  }

  void sendBatch() throws Exception {
    if (persistent) {
      room.acquire(BATCH);
    }
    frames.clear();
    int first = sent.get();
    for (int i = 0; i < BATCH; i++) {
      int at = i * (frames.capacity() / BATCH);
      frames.putInt(at + commandAt, link.nextCommandId());
      frames.putInt(at + sequenceAt, FIRST_SEQUENCE + first + i);
      frames.put(at + bodyAt, body.fill(0, first + i, 0).bytes);
    }
    sent.addAndGet(BATCH);
    link.write(frames);
  }

  void awaitConfirms() throws InterruptedException {
    room.acquire(Sender.IN_FLIGHT);
  }

  int sent() {
    return sent.get();
  }

  /** Runs until the trial ends. */
  void readConfirms() throws IOException {
    while (true) {
      if (link.nextFrame() == CommandTypes.RESPONSE) {
        room.release();
      } else {
        link.decode();
      }
    }
  }

  private static int find(byte[] frame, int mark) {
    ByteBuffer bytes = ByteBuffer.wrap(frame);
    return IntStream.rangeClosed(0, frame.length - Integer.BYTES)
        .filter(at -> bytes.getInt(at) == mark)
        .findFirst()
        .orElseThrow();
  }
}
