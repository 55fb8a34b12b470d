package io.heraldmq.benchmarks;

import io.heraldmq.benchmarks.Sender.Mode;
import jakarta.jms.Connection;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.activemq.command.ActiveMQQueue;

/**
 * Between every request and its confirmation, a whole sync must start and end. One that was already
 * under way does not count, since it cannot have covered the request.
 */
final class ConfirmAfterSync {
  private static final double LEAST_DELAY_MILLIS = 200;
  private static final int REPEATS = 3;
  private static final int OVERLAPPING = 5;
  private static final ActiveMQQueue SENT = new ActiveMQQueue("sent");
  private static final ActiveMQQueue COMMITTED = new ActiveMQQueue("committed");

  private final Trial trial;
  private final List<Double> waits = new CopyOnWriteArrayList<>();

  private ConfirmAfterSync(Trial trial) {
    this.trial = trial;
  }

  static void run(Trial trial) throws Exception {
    Broker broker = trial.broker;
    broker.syncDelayMillis = Math.max(broker.syncDelayMillis, LEAST_DELAY_MILLIS);
    broker.start();
    var check = new ConfirmAfterSync(trial);
    check.sends("a send", Mode.SYNC, 1, SENT);
    check.sends("an AsyncCallback send", Mode.PIPELINED, 1, new ActiveMQQueue("pipelined"));
    check.sends("a send during a sync", Mode.SYNC, OVERLAPPING, new ActiveMQQueue("overlapping"));
    check.commits();

    broker.kill();
    broker.syncDelayMillis = 0;
    broker.start();
    Receiver.drain(trial, SENT, REPEATS);
    Receiver.requireEmpty(trial, COMMITTED);
    trial.report(Metric.CONFIRMED, check.waits.size());
    trial.report(Metric.FASTEST, Collections.min(check.waits));
  }

  /** Several producers start spread over one sync, so most arrive in the middle of another's. */
  private void sends(String what, Mode mode, int producers, ActiveMQQueue queue) throws Exception {
    List<Sender> senders = new ArrayList<>();
    for (int id = 0; id < producers; id++) {
      senders.add(new Sender(trial, queue, mode, id, Body.USUAL_SIZE));
    }
    for (int i = 0; i < REPEATS; i++) {
      List<Thread> threads = new ArrayList<>();
      for (Sender sender : senders) {
        Trial.Task send =
            () -> {
              sender.step(0);
              sender.awaitConfirms();
            };
        threads.add(trial.spawn(() -> check(what, send)));
        Trial.pause(trial.broker.syncDelayMillis / 1000 / producers);
      }
      trial.join(threads, waits::size);
    }
    for (Sender sender : senders) {
      sender.close();
    }
  }

  private void commits() throws Exception {
    try (Connection connection = trial.connect()) {
      Session session = connection.createSession(Session.SESSION_TRANSACTED);
      Body body = new Body(Body.USUAL_SIZE);
      var producer = session.createProducer(COMMITTED);
      for (int i = 0; i < REPEATS; i++) {
        producer.send(body.fill(0, i, 0).toMessage(session));
        check("a commit of sends", session::commit);
      }
      MessageConsumer consumer = session.createConsumer(COMMITTED);
      for (int i = 0; i < REPEATS; i++) {
        if (body.read(consumer.receive(trial.stallMillis())).sequence() != i) {
          throw new FailedCheck("committed message " + i + " is out of order");
        }
        check("a commit of acknowledgements", session::commit);
      }
    }
  }

  private void check(String what, Trial.Task request) throws Exception {
    long start = System.nanoTime();
    request.run();
    long end = System.nanoTime();
    double millis = (end - start) / 1e6;
    if (!trial.broker.syncs.hasSyncWithin(start, end)) {
      throw new FailedCheck(
          "%s was confirmed after %.0f ms, with no sync behind it".formatted(what, millis));
    }
    waits.add(millis);
  }
}
