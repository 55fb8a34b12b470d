package io.heraldmq.benchmarks;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A listener on a connection of its own, which hands on each body after checking it. */
final class Receiver implements AutoCloseable {
  private static final int LEFTOVER_WAIT_MILLIS = 300;

  private final Trial trial;
  private final Connection connection;
  private final Session session;
  private final boolean transacted;
  private final Body body;
  private final Consumer<Body> sink;
  private long received;

  Receiver(Trial trial, boolean transacted, int size, Consumer<Body> sink) throws JMSException {
    this.trial = trial;
    this.transacted = transacted;
    this.sink = sink;
    body = new Body(size);
    connection = trial.connectTo(trial.broker.consumersUrl());
    session = connection.createSession(transacted, Session.AUTO_ACKNOWLEDGE);
  }

  void listen(Destination source, @Nullable String selector) throws JMSException {
    MessageConsumer consumer = session.createConsumer(source, selector);
    consumer.setMessageListener(message -> trial.guard(() -> receive(message)));
  }

  /** Lets the last message's listener call and acknowledgement finish first. */
  @Override
  public void close() throws JMSException {
    connection.stop();
    connection.close();
  }

  /** Requires the queue to hold as many messages as each producer sent. */
  static void drain(Trial trial, Destination queue, int... sent) throws Exception {
    Ledger ledger = new Ledger(queue.toString(), sent.length);
    try (var receiver = new Receiver(trial, false, Body.USUAL_SIZE, ledger.new Reader()::record)) {
      receiver.listen(queue, null);
      ledger.settle(trial, sent);
    }
  }

  /** Catches a broker that saves work by ignoring acknowledgements. */
  static void requireEmpty(Trial trial, Destination queue) throws JMSException {
    try (Connection connection = trial.connectTo(trial.broker.consumersUrl())) {
      Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      if (session.createConsumer(queue).receive(LEFTOVER_WAIT_MILLIS) != null) {
        throw new FailedCheck(queue + " still holds a message after all were acknowledged");
      }
    }
  }

  private void receive(Message message) throws JMSException {
    body.read(message);
    // The commit comes first, so that whoever sees the last message counted may close.
    if (transacted && ++received % Sender.BATCH == 0) {
      session.commit();
    }
    sink.accept(body);
  }
}
