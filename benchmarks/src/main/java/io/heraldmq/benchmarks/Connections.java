package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;

/** What idle connections cost the broker. Afterwards each must still carry a message. */
final class Connections {
  private static final ActiveMQQueue QUEUE = new ActiveMQQueue("roll-call");

  static void run(Trial trial) throws Exception {
    int count = trial.options.count(Option.CONNECTIONS);
    Broker broker = trial.broker;
    broker.start();
    Ledger ledger = new Ledger("the roll call", count);
    new Receiver(trial, false, Body.USUAL_SIZE, ledger.new Reader()::record).listen(QUEUE, null);
    Trial.pause(1);
    long kilobytesBefore = broker.status("VmRSS");

    List<Connection> connections = new ArrayList<>();
    long start = System.nanoTime();
    while (connections.size() < count) {
      connections.add(trial.connect());
    }
    trial.report(Metric.CONNECT_RATE, count * 1e9 / (System.nanoTime() - start));
    Trial.pause(2);
    Reading idle = Reading.over(trial.options.number(Option.SECONDS), trial, () -> 0);
    long kilobytes = broker.status("VmRSS");
    trial.report(Metric.IDLE_CPU, 100.0 * idle.brokerCpu() / idle.nanos());
    trial.report(Metric.IDLE_RSS, kilobytes / 1024.0);
    trial.report(Metric.RSS_EACH, (double) (kilobytes - kilobytesBefore) / count);
    trial.report(Metric.THREADS, (double) broker.status("Threads"));

    Body body = new Body(Body.USUAL_SIZE);
    for (int id = 0; id < count; id++) {
      try (Session session = connections.get(id).createSession()) {
        session.createProducer(QUEUE).send(body.fill(id, 0, 0).toMessage(session));
      }
    }
    ledger.settle(trial, connections.stream().mapToInt(connection -> 1).toArray());
  }
}
