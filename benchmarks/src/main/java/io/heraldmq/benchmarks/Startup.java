package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Sender.Mode;
import org.apache.activemq.command.ActiveMQQueue;

/** From launching the process to a confirmed persistent message. */
final class Startup {
  private static final ActiveMQQueue QUEUE = new ActiveMQQueue("orders");
  private static final int IDLE_SECONDS = 3;

  static void run(Trial trial) throws Exception {
    // A rehearsal loads the client's classes and brings the broker's files into memory.
    startAndSend(trial);
    trial.broker.kill();
    Machine.delete(trial.broker.data);

    trial.report(Metric.START_TIME, startAndSend(trial));
    Trial.pause(IDLE_SECONDS);
    trial.report(Metric.IDLE_RSS, trial.broker.status("VmRSS") / 1024.0);
    trial.report(Metric.THREADS, (double) trial.broker.status("Threads"));
    Receiver.drain(trial, QUEUE, 1);
  }

  private static double startAndSend(Trial trial) throws Exception {
    long launch = trial.broker.start();
    try (var sender = new Sender(trial, QUEUE, Mode.SYNC, 0, Body.USUAL_SIZE)) {
      sender.step(0);
      return (System.nanoTime() - launch) / 1e6;
    }
  }
}
