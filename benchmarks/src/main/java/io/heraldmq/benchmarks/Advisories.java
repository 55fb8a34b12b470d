package io.heraldmq.benchmarks;

import static java.util.Objects.requireNonNull;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.Message;

/** What two advisories for every message cost a transacted flow. */
final class Advisories {
  private enum Setting {
    OFF,
    ON,
    WATCHED
  }

  /** Forwards and back, so that a JVM which is still speeding up favours no setting. */
  private static final List<Setting> TURNS =
      List.of(Setting.OFF, Setting.ON, Setting.WATCHED, Setting.WATCHED, Setting.ON, Setting.OFF);

  static void run(Trial trial) throws Exception {
    trial.broker.policyEntry =
        "<policyEntry queue='advised.&gt;' advisoryForDelivery='true' advisoryForConsumed='true'/>";
    trial.broker.start();
    for (Setting setting : Setting.values()) {
      measure(trial, setting, trial.options.number(Option.WARMUP) / 2);
    }
    Map<Setting, Reading> readings = new EnumMap<>(Setting.class);
    for (Setting setting : TURNS) {
      Reading reading = measure(trial, setting, trial.options.number(Option.SECONDS) / 2);
      readings.merge(setting, reading, Reading::plus);
    }
    Reading off = requireNonNull(readings.get(Setting.OFF));
    Reading on = requireNonNull(readings.get(Setting.ON));
    Reading watched = requireNonNull(readings.get(Setting.WATCHED));
    trial.report(Metric.OFF_RATE, off.rate());
    trial.report(Metric.ON_RATE, on.rate());
    trial.report(Metric.WATCHED_RATE, watched.rate());
    trial.report(Metric.ON_HOLD, on.rate() / off.rate());
    trial.report(Metric.WATCHED_HOLD, watched.rate() / off.rate());
    trial.report(Metric.OFF_CPU, off.brokerMicros());
    trial.report(Metric.ON_CPU, on.brokerMicros());
    trial.report(Metric.WATCHED_CPU, watched.brokerMicros());
    watched.reportClient(trial);
  }

  private static Reading measure(Trial trial, Setting setting, double seconds) throws Exception {
    String queue = (setting == Setting.OFF ? "plain." : "advised.") + setting;
    Flow flow = Flows.queue(trial, queue, Mode.TRANSACTED, 1, 1);
    try (Connection watcher = trial.connect()) {
      if (setting == Setting.WATCHED) {
        flow.alsoAwait(watch(trial, watcher, "ActiveMQ.Advisory.MessageDelivered.Queue." + queue));
        flow.alsoAwait(watch(trial, watcher, "ActiveMQ.Advisory.MessageConsumed.Queue." + queue));
      }
      return flow.run(0.5, seconds);
    }
  }

  /** Each advisory carries its message, whose ID counts from 1. */
  private static Ledger watch(Trial trial, Connection connection, String topic)
      throws JMSException {
    Ledger ledger = new Ledger(topic, 1);
    Ledger.Reader reader = ledger.new Reader();
    MessageConsumer consumer = connection.createSession().createConsumer(new ActiveMQTopic(topic));
    consumer.setMessageListener(
        advisory ->
            trial.guard(
                () -> {
                  var subject = (Message) ((Message) advisory).getDataStructure();
                  reader.record(0, (int) subject.getMessageId().getProducerSequenceId() - 1);
                }));
    return ledger;
  }
}
