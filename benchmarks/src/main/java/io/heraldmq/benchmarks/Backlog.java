package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.activemq.command.ActiveMQQueue;

/** A queue far larger than the heap: does the broker slow down, and does it all come back? */
final class Backlog {
  private static final ActiveMQQueue QUEUE = new ActiveMQQueue("backlog");
  private static final int SIZE = 256;

  static void run(Trial trial) throws Exception {
    Options options = trial.options;
    int tenth = Sender.wholeBatches(options.count(Option.MESSAGES) / 10);
    trial.broker.heapMegabytes = options.count(Option.BACKLOG_HEAP);
    trial.broker.start();

    double empty = Flows.queue(trial, "before", Mode.TRANSACTED, 1, 1).run().rate();
    trial.report(Metric.OTHER_EMPTY, empty);
    fill(trial, tenth);
    trial.report(Metric.DISK_FULL, Machine.diskMegabytes(trial.broker.data));
    Flow other = Flows.queue(trial, "beside", Mode.TRANSACTED, 1, 1);
    double beside = other.run(1, options.number(Option.SECONDS)).rate();
    trial.report(Metric.OTHER_RATE, beside);
    trial.report(Metric.OTHER_HOLD, beside / empty);

    trial.broker.kill();
    restartAndDrain(trial, 10 * tenth);
    Trial.pause(options.number(Option.SETTLE));
    trial.report(Metric.DISK_AFTER, Machine.diskMegabytes(trial.broker.data));
  }

  private static void fill(Trial trial, int tenth) throws Exception {
    try (var sender = new Sender(trial, QUEUE, Mode.TRANSACTED, 0, SIZE)) {
      Reading start = Reading.take(trial, sender::sent);
      double first = sender.sendUpTo(tenth);
      sender.sendUpTo(9 * tenth);
      double last = sender.sendUpTo(10 * tenth);
      Reading whole = Reading.take(trial, sender::sent).since(start);
      trial.report(Metric.FILL_RATE, whole.rate());
      trial.report(Metric.FILL_FIRST, first);
      trial.report(Metric.FILL_LAST, last);
      trial.report(Metric.FILL_HOLD, last / first);
      trial.report(Metric.FILL_CPU, whole.brokerMicros());
      whole.reportClient(trial);
    }
  }

  private static void restartAndDrain(Trial trial, int total) throws Exception {
    Ledger ledger = new Ledger("the backlog", 1);
    Ledger.Reader reader = ledger.new Reader();
    var firstAt = new AtomicLong();
    long launch = trial.broker.start();
    try (var receiver =
        new Receiver(
            trial,
            true,
            SIZE,
            body -> {
              if (ledger.count() == 0) {
                firstAt.set(System.nanoTime());
              }
              reader.record(body);
            })) {
      receiver.listen(QUEUE, null);
      trial.await("the backlog", () -> ledger.count() > 0, ledger::count);
      trial.report(Metric.RESTART, (firstAt.get() - launch) / 1e6);
      Reading start = Reading.take(trial, ledger::count);
      ledger.settle(trial, total);
      Reading drain = Reading.take(trial, ledger::count).since(start);
      trial.report(Metric.DRAIN_RATE, drain.rate());
      trial.report(Metric.DRAIN_CPU, drain.brokerMicros());
    }
    Receiver.requireEmpty(trial, QUEUE);
    // Commits of acknowledgements must have survived the kill too.
    Receiver.requireEmpty(trial, new ActiveMQQueue("before"));
    Receiver.requireEmpty(trial, new ActiveMQQueue("beside"));
  }
}
