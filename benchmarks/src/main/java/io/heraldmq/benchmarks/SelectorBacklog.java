package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import jakarta.jms.Connection;
import jakarta.jms.MessageConsumer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.command.ActiveMQQueue;

/** A consumer whose messages lie behind a backlog that its selector rejects. */
final class SelectorBacklog {
  private static final ActiveMQQueue QUEUE = new ActiveMQQueue("mixed");
  private static final int MATCHING = Sender.BATCH;

  static void run(Trial trial) throws Exception {
    trial.broker.start();
    int others = Sender.wholeBatches(trial.options.count(Option.MESSAGES) / 5);
    try (var sender = new Sender(trial, QUEUE, Mode.TRANSACTED, 0, Body.USUAL_SIZE)) {
      sender.setKind("routine");
      trial.report(Metric.FILL_RATE, sender.sendUpTo(others));
      sender.setKind("urgent");
      sender.sendUpTo(others + MATCHING);
    }
    receiveMatches(trial, others);
    requireHeadIntact(trial);
  }

  private static void receiveMatches(Trial trial, int firstMatch) throws Exception {
    var missing = new CountDownLatch(MATCHING);
    try (var receiver =
        new Receiver(
            trial,
            false,
            Body.USUAL_SIZE,
            body -> {
              if (body.sequence() != firstMatch + MATCHING - missing.getCount()) {
                throw new FailedCheck(
                    "the selector got message " + body.sequence() + " out of turn");
              }
              missing.countDown();
            })) {
      long start = System.nanoTime();
      receiver.listen(QUEUE, "kind = 'urgent'");
      boolean complete = missing.await(trial.stallMillis(), TimeUnit.MILLISECONDS);
      double millis = (System.nanoTime() - start) / 1e6;
      trial.report(Metric.MATCH_TIME, complete ? millis : Double.POSITIVE_INFINITY);
      trial.report(Metric.MATCHED, (double) (MATCHING - missing.getCount()));
    }
  }

  private static void requireHeadIntact(Trial trial) throws Exception {
    try (Connection connection = trial.connect()) {
      MessageConsumer consumer = connection.createSession().createConsumer(QUEUE);
      Body body = new Body(Body.USUAL_SIZE);
      for (int sequence = 0; sequence < Sender.BATCH; sequence++) {
        if (body.read(consumer.receive(trial.stallMillis())).sequence() != sequence) {
          throw new FailedCheck(
              "message " + sequence + ", which the selector passed over, lost its place");
        }
      }
    }
  }
}
