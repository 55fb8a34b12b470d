package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Options.Option;
import io.heraldmq.benchmarks.Sender.Mode;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.activemq.command.ActiveMQDestination;

/** Stock producers and consumers running together in a steady state. A flow runs once. */
final class Flow {
  /** How far producers may run ahead, so that no broker is measured filling up or dropping. */
  static final int WINDOW = 5000;

  final Latency confirmation = new Latency();
  final Latency delivery = new Latency();

  private final Trial trial;
  private final Mode mode;
  private final List<Sender> senders = new ArrayList<>();
  private final List<Receiver> receivers = new ArrayList<>();
  private final List<ActiveMQDestination> queues = new ArrayList<>();
  private final List<Ledger> counted = new ArrayList<>();
  private final List<Ledger> awaited = new ArrayList<>();
  private long intervalNanos;
  private volatile long stopAt = Long.MAX_VALUE;

  Flow(Trial trial, ActiveMQDestination target, Mode mode, int producers) throws JMSException {
    this.trial = trial;
    this.mode = mode;
    for (int id = 0; id < producers; id++) {
      senders.add(new Sender(trial, target, mode, id, Body.USUAL_SIZE));
    }
  }

  /** Adds consumers that must get, between them, everything that is sent. */
  Flow consumers(ActiveMQDestination source, int count) throws JMSException {
    Ledger ledger = new Ledger(source.getPhysicalName(), senders.size());
    for (int i = 0; i < count; i++) {
      Ledger.Reader reader = ledger.new Reader();
      boolean transacted = mode == Mode.TRANSACTED;
      var receiver = new Receiver(trial, transacted, Body.USUAL_SIZE, body -> note(reader, body));
      receiver.listen(source, null);
      receivers.add(receiver);
    }
    if (source.isQueue()) {
      queues.add(source);
    }
    counted.add(ledger);
    return alsoAwait(ledger);
  }

  /** Adds a ledger that must keep up and be complete, but does not count towards the rate. */
  Flow alsoAwait(Ledger ledger) {
    awaited.add(ledger);
    return this;
  }

  /** For a queue that keeps order only within each shard. */
  Flow inAnyOrder() {
    awaited.forEach(ledger -> ledger.ordered = false);
    return this;
  }

  Flow pacedAt(double perSecond) {
    intervalNanos = (long) (1e9 / perSecond);
    return this;
  }

  Reading run() throws Exception {
    return run(trial.options.number(Option.WARMUP), trial.options.number(Option.SECONDS));
  }

  Reading run(double warmup, double seconds) throws Exception {
    List<Thread> threads = new ArrayList<>();
    long start = System.nanoTime();
    for (Sender sender : senders) {
      long firstDue = start + threads.size() * intervalNanos;
      threads.add(
          trial.spawn(intervalNanos > 0 ? () -> pace(sender, firstDue) : () -> flood(sender)));
    }
    Trial.pause(warmup);
    confirmation.begin();
    delivery.begin();
    Reading reading = Reading.over(seconds, trial, this::received);
    stopAt = System.nanoTime();
    trial.join(threads, this::received);
    verifyAndClose();
    return reading;
  }

  private void flood(Sender sender) throws Exception {
    for (long now = System.nanoTime(); now < stopAt; now = System.nanoTime()) {
      if (lead() >= WINDOW) {
        LockSupport.parkNanos(1_000_000);
      } else {
        sender.step(now);
        if (mode == Mode.SYNC || mode == Mode.TRANSACTED) {
          confirmation.recordSince(now);
        }
      }
    }
    sender.awaitConfirms();
  }

  /** Sends everything that fell due, however late, and times it from when it was due. */
  private void pace(Sender sender, long firstDue) throws Exception {
    for (long due = firstDue; due < stopAt; due += intervalNanos * senders.size()) {
      while (System.nanoTime() < due) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      sender.step(due);
      confirmation.recordSince(due);
    }
  }

  private void note(Ledger.Reader reader, Body body) {
    if (intervalNanos > 0) {
      delivery.recordSince(body.time());
    }
    reader.record(body);
  }

  private long lead() {
    long sent = 0;
    for (Sender sender : senders) {
      sent += sender.sent();
    }
    long slowest = sent;
    for (Ledger ledger : awaited) {
      slowest = Math.min(slowest, ledger.count());
    }
    return sent - slowest;
  }

  long received() {
    return counted.stream().mapToLong(Ledger::count).sum();
  }

  private void verifyAndClose() throws Exception {
    for (Ledger ledger : awaited) {
      ledger.settle(trial, senders.stream().mapToInt(Sender::sent).toArray());
    }
    for (Sender sender : senders) {
      sender.close();
    }
    for (Receiver receiver : receivers) {
      receiver.close();
    }
    for (ActiveMQDestination queue : queues) {
      Receiver.requireEmpty(trial, queue);
    }
  }
}
