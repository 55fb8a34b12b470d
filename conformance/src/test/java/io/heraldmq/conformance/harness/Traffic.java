package io.heraldmq.conformance.harness;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Many messages, large ones, and clients that work beside the scenario. */
public final class Traffic {
  /** Sets up the message with the given index. */
  public interface Decorator {
    void decorate(Message message, int index) throws JMSException;
  }

  private Traffic() {}

  /** Commits persistent messages whose texts are "0", "1" and so on. */
  public static void fill(Broker broker, Destination to, int count, Decorator decorator)
      throws JMSException {
    try (var connection = broker.connect()) {
      var session = connection.createSession(true, SESSION_TRANSACTED);
      var producer = session.createProducer(to);
      for (int i = 0; i < count; i++) {
        var message = session.createTextMessage(Integer.toString(i));
        decorator.decorate(message, i);
        producer.send(message);
      }
      session.commit();
    }
  }

  /** Sends bodies that do not compress, each made from the property {@code number}. */
  public static void sendNumbered(
      Session session, MessageProducer producer, int first, int end, int bytesEach)
      throws JMSException {
    for (int number = first; number < end; number++) {
      var message = session.createBytesMessage();
      message.setIntProperty("number", number);
      message.writeBytes(body(number, bytesEach));
      producer.send(message);
    }
  }

  /** Asserts that these messages of {@link #sendNumbered} arrive in order and intact. */
  public static void expectNumbered(MessageConsumer consumer, int first, int end, int bytesEach)
      throws JMSException {
    for (int number = first; number < end; number++) {
      Message message = Scenarios.next(consumer);
      assertEquals(number, message.getIntProperty("number"));
      assertTrue(
          Arrays.equals(body(number, bytesEach), message.getBody(byte[].class)),
          "The body has changed");
    }
  }

  public static <T> Future<T> inBackground(Callable<T> work) {
    var task = new FutureTask<>(work);
    var thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  public static <T> T outcomeOf(Future<T> work) throws Exception {
    return work.get(Scenarios.PATIENCE_MILLIS, MILLISECONDS);
  }

  private static byte[] body(int number, int bytes) {
    byte[] body = new byte[bytes];
    new SplittableRandom(number).nextBytes(body);
    return body;
  }
}
