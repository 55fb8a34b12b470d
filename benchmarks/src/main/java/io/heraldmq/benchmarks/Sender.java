package io.heraldmq.benchmarks;

import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.ActiveMQMessageProducer;
import org.apache.activemq.AsyncCallback;
import org.jspecify.annotations.Nullable;

/** A producer of numbered messages, on a connection of its own. */
final class Sender implements AutoCloseable {
  static final int BATCH = 100;
  static final int IN_FLIGHT = 1000;

  enum Mode {
    NON_PERSISTENT,
    SYNC,
    PIPELINED,
    TRANSACTED
  }

  private final Trial trial;
  private final Mode mode;
  private final int id;
  private final Body body;
  private final Connection connection;
  private final Session session;
  private final MessageProducer producer;
  private final Semaphore room = new Semaphore(IN_FLIGHT);
  private final AsyncCallback onConfirm =
      new AsyncCallback() {
        @Override
        public void onSuccess() {
          room.release();
        }

        @Override
        public void onException(JMSException refusal) {
          trial.fail("a send was refused: " + refusal);
        }
      };
  private final CompletionListener onCompletion =
      new CompletionListener() {
        @Override
        public void onCompletion(Message message) {
          room.release();
        }

        @Override
        public void onException(Message message, Exception refusal) {
          trial.fail("a send was refused: " + refusal);
        }
      };
  private final AtomicInteger sent = new AtomicInteger();
  private @Nullable String kind;

  Sender(Trial trial, Destination target, Mode mode, int id, int size) throws JMSException {
    this.trial = trial;
    this.mode = mode;
    this.id = id;
    body = new Body(size);
    connection = trial.connect();
    session = connection.createSession(mode == Mode.TRANSACTED, Session.AUTO_ACKNOWLEDGE);
    producer = session.createProducer(target);
    if (mode == Mode.NON_PERSISTENT) {
      producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    }
  }

  /** Gives the messages from now on a property named kind. */
  void setKind(String kind) {
    this.kind = kind;
  }

  /** Sends one message or, if transacted, commits one batch. */
  void step(long time) throws Exception {
    switch (mode) {
      case NON_PERSISTENT, SYNC -> producer.send(next(time));
      case PIPELINED -> {
        room.acquire();
        if (producer instanceof ActiveMQMessageProducer stock) {
          stock.send(next(time), onConfirm);
        } else {
          producer.send(next(time), onCompletion);
        }
      }
      case TRANSACTED -> {
        for (int i = 0; i < BATCH; i++) {
          producer.send(next(time));
        }
        session.commit();
      }
    }
  }

  /** Sends until the total is reached, and returns the rate. A broker that blocks fails. */
  double sendUpTo(int total) throws InterruptedException {
    double[] rate = new double[1];
    Thread thread =
        trial.spawn(
            () -> {
              int count = total - sent();
              long start = System.nanoTime();
              while (sent() < total) {
                step(0);
              }
              rate[0] = count * 1e9 / (System.nanoTime() - start);
            });
    trial.join(List.of(thread), this::sent);
    return rate[0];
  }

  static int wholeBatches(int messages) {
    return Math.max(1, messages / BATCH) * BATCH;
  }

  void awaitConfirms() throws InterruptedException {
    room.acquire(IN_FLIGHT);
    room.release(IN_FLIGHT);
  }

  int sent() {
    return sent.get();
  }

  @Override
  public void close() throws JMSException {
    connection.close();
  }

  private Message next(long time) throws JMSException {
    Message message = body.fill(id, sent.getAndIncrement(), time).toMessage(session);
    if (kind != null) {
      message.setStringProperty("kind", kind);
    }
    return message;
  }
}
