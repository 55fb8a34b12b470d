package io.heraldmq.benchmarks;

import java.io.IOException;
import org.apache.activemq.ActiveMQPrefetchPolicy;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.CommandTypes;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.MessageId;

/** Checks every dispatch's body, but decodes few of them, and acknowledges in ranges. */
final class RawConsumer {
  static final int RANGE = 5 * RawProducer.BATCH;

  final Ledger ledger;

  private final RawLink link;
  private final Ledger.Reader reader;
  private final Body body = new Body(Body.USUAL_SIZE);
  private int decodedSize;

  RawConsumer(RawLink link, ActiveMQQueue queue) throws IOException {
    this.link = link;
    ledger = new Ledger(queue.getPhysicalName(), 1);
    reader = ledger.new Reader();
    var consumer = new ConsumerInfo(link.session, 1);
    consumer.setDestination(queue);
    consumer.setPrefetchSize(ActiveMQPrefetchPolicy.DEFAULT_QUEUE_PREFETCH);
    consumer.setDispatchAsync(true);
    link.request(consumer);
  }

  void receiveRange() throws IOException {
    MessageId first = receiveDecoded().getMessage().getMessageId();
    for (int i = 2; i < RANGE; i++) {
      receive();
    }
    var ack = new MessageAck(receiveDecoded(), MessageAck.STANDARD_ACK_TYPE, RANGE);
    ack.setFirstMessageId(first);
    link.send(ack);
  }

  void close() throws IOException {
    link.close();
  }

  private MessageDispatch receiveDecoded() throws IOException {
    checkNextDispatch();
    return decode();
  }

  private void receive() throws IOException {
    checkNextDispatch();
    // A frame of another size may add to the cache, which later frames refer to.
    if (link.frameSize() != decodedSize) {
      decode();
    }
  }

  private void checkNextDispatch() throws IOException {
    while (link.nextFrame() != CommandTypes.MESSAGE_DISPATCH) {
      link.decode();
    }
    reader.record(link.body(body));
  }

  private MessageDispatch decode() throws IOException {
    decodedSize = link.frameSize();
    return (MessageDispatch) link.decode();
  }
}
