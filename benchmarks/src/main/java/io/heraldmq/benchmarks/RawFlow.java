package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.activemq.command.ActiveMQQueue;

/** The broker's own capacity: a producer and a consumer on one queue that cost almost nothing. */
final class RawFlow {
  private static final int QUEUES = 4;

  private final ActiveMQQueue queue;
  private final RawProducer producer;
  private final RawConsumer consumer;
  private final Semaphore freeRanges = new Semaphore(Flow.WINDOW / QUEUES / RawConsumer.RANGE);
  private final Semaphore owedRanges = new Semaphore(0);
  private volatile boolean stopped;

  private RawFlow(Broker broker, int id, boolean persistent) throws IOException {
    queue = new ActiveMQQueue("orders." + id);
    consumer = new RawConsumer(new RawLink(broker, "consumer" + id), queue);
    producer = new RawProducer(new RawLink(broker, "producer" + id), queue, persistent);
  }

  static void nonPersistent(Trial trial) throws Exception {
    run(trial, false);
  }

  static void persistent(Trial trial) throws Exception {
    run(trial, true);
  }

  private static void run(Trial trial, boolean persistent) throws Exception {
    trial.broker.start();
    List<RawFlow> flows = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (int id = 0; id < QUEUES; id++) {
      RawFlow flow = new RawFlow(trial.broker, id, persistent);
      flows.add(flow);
      trial.spawn(flow.producer::readConfirms);
      threads.add(trial.spawn(flow::produce));
      threads.add(trial.spawn(flow::consume));
    }
    Trial.pause(trial.options.number(Option.WARMUP));
    Reading reading =
        Reading.over(trial.options.number(Option.SECONDS), trial, () -> received(flows));
    flows.forEach(flow -> flow.stopped = true);
    trial.join(threads, () -> received(flows));
    for (RawFlow flow : flows) {
      flow.consumer.ledger.settle(trial, flow.producer.sent());
      Receiver.requireEmpty(trial, flow.queue);
    }
    reading.report(trial);
  }

  private static long received(List<RawFlow> flows) {
    return flows.stream().mapToLong(flow -> flow.consumer.ledger.count()).sum();
  }

  private void produce() throws Exception {
    while (!stopped) {
      freeRanges.acquire();
      for (int sent = 0; sent < RawConsumer.RANGE; sent += RawProducer.BATCH) {
        producer.sendBatch();
        if (sent == 0) {
          owedRanges.release();
        }
      }
    }
    producer.awaitConfirms();
    // One more than was sent tells the consumer that this is the end.
    owedRanges.release();
  }

  private void consume() throws Exception {
    for (owedRanges.acquire(); consumer.ledger.count() < producer.sent(); owedRanges.acquire()) {
      consumer.receiveRange();
      freeRanges.release();
    }
    consumer.close();
  }
}
