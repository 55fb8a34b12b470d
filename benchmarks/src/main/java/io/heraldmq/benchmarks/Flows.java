package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import jakarta.jms.JMSException;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;

/** The workloads that are one {@link Flow}. */
final class Flows {
  static void durableOne(Trial trial) throws Exception {
    trial.broker.start();
    runWithLatency(trial, queue(trial, "orders", Mode.SYNC, 1, 1));
  }

  static void durableMany(Trial trial) throws Exception {
    trial.broker.start();
    runWithLatency(trial, queue(trial, "orders", Mode.SYNC, 16, 4));
  }

  static void transacted(Trial trial) throws Exception {
    trial.broker.start();
    runWithLatency(trial, queue(trial, "orders", Mode.TRANSACTED, 1, 1));
  }

  static void pipelined(Trial trial) throws Exception {
    trial.broker.start();
    queue(trial, "orders", Mode.PIPELINED, 1, 1).run().report(trial);
  }

  static void nonPersistent(Trial trial) throws Exception {
    trial.broker.start();
    queue(trial, "orders", Mode.NON_PERSISTENT, 1, 1).run().report(trial);
  }

  static void fanout(Trial trial) throws Exception {
    trial.broker.start();
    var topic = new ActiveMQTopic("prices");
    Flow flow = new Flow(trial, topic, Mode.NON_PERSISTENT, 1);
    for (int i = 0; i < 10; i++) {
      flow.consumers(topic, 1);
    }
    flow.run().report(trial);
  }

  static void virtualTopic(Trial trial) throws Exception {
    trial.broker.start();
    Flow flow = new Flow(trial, new ActiveMQTopic("VirtualTopic.orders"), Mode.SYNC, 1);
    for (int i = 0; i < 5; i++) {
      flow.consumers(new ActiveMQQueue("Consumer.app" + i + ".VirtualTopic.orders"), 1);
    }
    runWithLatency(trial, flow);
  }

  /** Batches at both ends keep the clients' own syncs from being what is measured. */
  static void bridged(Trial trial) throws Exception {
    trial.broker.bridgeToAnother(trial.options).start();
    trial.broker.start();
    queue(trial, "orders", Mode.TRANSACTED, 1, 1).run().report(trial);
  }

  static void paced(Trial trial) throws Exception {
    trial.broker.start();
    // At the paced rate alone, the JVMs would still be compiling when measured.
    queue(trial, "warmup", Mode.SYNC, 8, 1).run(trial.options.number(Option.WARMUP), 0);
    Flow flow = queue(trial, "orders", Mode.SYNC, 8, 1).pacedAt(trial.options.number(Option.RATE));
    flow.run().report(trial);
    flow.delivery.reportScheduled(trial, Metric.P50, Metric.P99, Metric.P999);
    flow.confirmation.reportScheduled(
        trial, Metric.CONFIRM_P50, Metric.CONFIRM_P99, Metric.CONFIRM_P999);
  }

  static Flow queue(Trial trial, String name, Mode mode, int producers, int consumers)
      throws JMSException {
    var queue = new ActiveMQQueue(name);
    return new Flow(trial, queue, mode, producers).consumers(queue, consumers);
  }

  private static void runWithLatency(Trial trial, Flow flow) throws Exception {
    flow.run().report(trial);
    flow.confirmation.reportCorrected(trial);
  }
}
