package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** A STOMP sender and a subscriber on one queue. */
final class StompFlow {
  private static final int QUEUES = 4;
  private static final int BATCH = 20;
  private static final int WINDOW = 500;

  private final boolean durable;
  private final String sendHead;
  private final StompLink sender;
  private final StompLink subscriber;
  private final Ledger ledger;
  private final Semaphore room = new Semaphore(WINDOW);
  private volatile int sent;
  private volatile int confirmed;
  private volatile boolean stopped;

  private StompFlow(InetSocketAddress address, int id, boolean durable) throws IOException {
    this.durable = durable;
    String queue = "/queue/orders." + id;
    sendHead =
        "SEND\ndestination:%s\ncontent-length:%d\npersistent:%b\nregion:north\n"
            .formatted(queue, Body.USUAL_SIZE, durable);
    ledger = new Ledger(queue, 1);
    subscriber = new StompLink(address);
    subscriber.write(
        "SUBSCRIBE\nid:1\ndestination:%s\nack:%s\nreceipt:1\n"
            .formatted(queue, durable ? "client-individual" : "auto"));
    subscriber.flush();
    subscriber.read("RECEIPT");
    sender = new StompLink(address);
  }

  static void nonPersistent(Trial trial) throws Exception {
    run(trial, false);
  }

  static void persistent(Trial trial) throws Exception {
    run(trial, true);
  }

  private static void run(Trial trial, boolean durable) throws Exception {
    InetSocketAddress address = trial.broker.serve("stomp");
    trial.broker.start();
    List<StompFlow> flows = new ArrayList<>();
    List<Thread> senders = new ArrayList<>();
    for (int id = 0; id < QUEUES; id++) {
      var flow = new StompFlow(address, id, durable);
      flows.add(flow);
      trial.spawn(flow::receive);
      trial.spawn(flow::readReceipts);
      senders.add(trial.spawn(flow::send));
    }
    Trial.pause(trial.options.number(Option.WARMUP));
    Reading reading =
        Reading.over(trial.options.number(Option.SECONDS), trial, () -> received(flows));
    flows.forEach(flow -> flow.stopped = true);
    trial.join(senders, () -> received(flows));
    for (StompFlow flow : flows) {
      flow.ledger.settle(trial, flow.sent);
      trial.await(
          "confirming", () -> !durable || flow.confirmed == flow.sent, () -> flow.confirmed);
    }
    reading.report(trial);
  }

  private static long received(List<StompFlow> flows) {
    return flows.stream().mapToLong(flow -> flow.ledger.count()).sum();
  }

  private void send() throws Exception {
    var body = new Body(Body.USUAL_SIZE);
    for (int next = 0; !stopped; sent = next) {
      room.acquire(BATCH);
      for (int i = 0; i < BATCH; i++, next++) {
        String head = durable ? sendHead + "receipt:" + next + "\n" : sendHead;
        sender.write(head, body.fill(0, next, 0).bytes);
      }
      sender.flush();
    }
  }

  /** This and the next run until the trial ends. */
  private void readReceipts() throws IOException {
    for (int count = 0; ; confirmed = ++count) {
      sender.read("RECEIPT");
    }
  }

  private void receive() throws IOException {
    var body = new Body(Body.USUAL_SIZE);
    Ledger.Reader reader = ledger.new Reader();
    while (true) {
      for (int i = 0; i < BATCH; i++) {
        String head = subscriber.read("MESSAGE", body.bytes);
        reader.record(body.verify());
        if (durable) {
          subscriber.write("ACK\nid:" + StompLink.header(head, "ack") + "\n");
        }
      }
      subscriber.flush();
      room.release(BATCH);
    }
  }
}
