package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** An MQTT publisher and a subscriber on one topic. */
final class MqttFlow {
  private static final int TOPICS = 4;
  private static final int BATCH = 20;
  // Below the pending limit of the brokers' topics, so that none has cause to discard.
  private static final int WINDOW = 500;

  private final MqttLink publisher;
  private final MqttLink subscriber;
  private final Ledger ledger;
  private final Semaphore room = new Semaphore(WINDOW);
  private volatile int sent;
  private volatile int confirmed;
  private volatile boolean stopped;

  private MqttFlow(InetSocketAddress address, int id, int qos) throws IOException {
    String topic = "plant/" + id + "/heat";
    ledger = new Ledger(topic, 1);
    subscriber = new MqttLink(address, "subscriber" + id, qos == 0, topic, qos);
    subscriber.subscribe();
    publisher = new MqttLink(address, "publisher" + id, true, topic, qos);
  }

  static void atMostOnce(Trial trial) throws Exception {
    run(trial, 0);
  }

  static void atLeastOnce(Trial trial) throws Exception {
    run(trial, 1);
  }

  private static void run(Trial trial, int qos) throws Exception {
    InetSocketAddress address = trial.broker.serve("mqtt");
    trial.broker.start();
    List<MqttFlow> flows = new ArrayList<>();
    List<Thread> publishers = new ArrayList<>();
    for (int id = 0; id < TOPICS; id++) {
      var flow = new MqttFlow(address, id, qos);
      flows.add(flow);
      trial.spawn(flow::receive);
      trial.spawn(flow::readConfirmations);
      publishers.add(trial.spawn(flow::publish));
    }
    Trial.pause(trial.options.number(Option.WARMUP));
    Reading reading =
        Reading.over(trial.options.number(Option.SECONDS), trial, () -> received(flows));
    flows.forEach(flow -> flow.stopped = true);
    trial.join(publishers, () -> received(flows));
    for (MqttFlow flow : flows) {
      flow.ledger.settle(trial, flow.sent);
      trial.await("confirming", () -> flow.confirmed == qos * flow.sent, () -> flow.confirmed);
    }
    reading.report(trial);
  }

  private static long received(List<MqttFlow> flows) {
    return flows.stream().mapToLong(flow -> flow.ledger.count()).sum();
  }

  private void publish() throws Exception {
    var body = new Body(Body.USUAL_SIZE);
    for (int next = 0; !stopped; sent = next) {
      room.acquire(BATCH);
      for (int i = 0; i < BATCH; i++) {
        publisher.publish(body.fill(0, next++, 0));
      }
      publisher.flush();
    }
  }

  /** This and the next run until the trial ends. */
  private void readConfirmations() throws IOException {
    for (int next = 0; ; confirmed = ++next) {
      publisher.awaitConfirmation(next);
    }
  }

  private void receive() throws IOException {
    var body = new Body(Body.USUAL_SIZE);
    Ledger.Reader reader = ledger.new Reader();
    while (true) {
      reader.record(subscriber.receive(body));
      room.release();
    }
  }
}
