package io.heraldmq.conformance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sections 7.3 and 7.9: asynchronous sends and delivery delay. */
class SendingTest extends ClientScenarios {
  private final BlockingQueue<Object> outcomes = new LinkedBlockingQueue<>();

  @BeforeEach
  void forgetOutcomes() {
    outcomes.clear();
  }

  @Test
  void completionsComeInOrderWithTheirHeadersAndACloseWaitsForThem() throws Exception {
    var context = context();
    var producer = context.createProducer().setAsync(into(outcomes));
    for (String text : numbers(0, 200)) {
      producer.send(queue, text);
    }
    context.close();

    assertThat(outcomes).hasSize(200);
    for (String text : numbers(0, 200)) {
      var message = (TextMessage) outcomes.remove();
      assertThat(message.getText()).isEqualTo(text);
      assertThat(message.getJMSMessageID()).startsWith("ID:");
    }
    assertThat(queued()).containsExactly(numbers(0, 200));
  }

  @Test
  void aCommitWaitsForCompletions() throws Exception {
    var context = context(JMSContext.SESSION_TRANSACTED);
    context.createProducer().setAsync(into(outcomes)).send(queue, "a").send(queue, "b");
    context.commit();

    assertThat(outcomes).hasSize(2);
    assertThat(queued()).containsExactly("a", "b");
  }

  @Test
  void aRefusalGoesToTheListener() throws Exception {
    var gone = context().createTemporaryQueue();
    gone.delete();

    context().createProducer().setAsync(into(outcomes)).send(gone, "late");

    assertThat(take(outcomes)).isInstanceOf(JMSException.class);
  }

  @Test
  void aCompletionListenerRunsOnAnotherThreadAndCannotEndItsOwnSession() throws Exception {
    var context = context(JMSContext.SESSION_TRANSACTED);
    var listener =
        new CompletionListener() {
          @Override
          public void onCompletion(Message message) {
            outcomes.add(Thread.currentThread());
            outcomes.add(catchThrowable(context::commit));
            outcomes.add(catchThrowable(context::close));
          }

          @Override
          public void onException(Message message, Exception failure) {
            outcomes.add(failure);
          }
        };
    context.createProducer().setAsync(listener).send(queue, "a");

    assertThat(take(outcomes)).isInstanceOf(Thread.class).isNotSameAs(Thread.currentThread());
    assertThat(take(outcomes)).isInstanceOf(IllegalStateRuntimeException.class);
    assertThat(take(outcomes)).isInstanceOf(IllegalStateRuntimeException.class);
  }

  @Test
  void aDelayedMessageComesNoEarlierThanItsDeliveryTime() throws Exception {
    var context = context();
    var consumer = context.createConsumer(queue);
    var sent = context.createTextMessage("later");
    context.createProducer().setDeliveryDelay(700).setTimeToLive(600_000).send(queue, sent);

    var received = consumer.receive(PATIENCE_MILLIS);
    assertThat(sent.getJMSDeliveryTime()).isEqualTo(sent.getJMSTimestamp() + 700);
    assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(sent.getJMSDeliveryTime());
    assertThat(received.getJMSDeliveryTime()).isEqualTo(sent.getJMSDeliveryTime());
    assertThat(received.getJMSTimestamp()).isEqualTo(sent.getJMSTimestamp());
  }

  @Test
  void aDelayedMessageHoldsUpNoOther() {
    var context = context();
    context
        .createProducer()
        .setDeliveryDelay(600_000)
        .send(queue, "later")
        .setDeliveryDelay(0)
        .send(queue, "now");

    assertThat(nextText(context.createConsumer(queue))).isEqualTo("now");
  }

  @Test
  void theEndOfABurstLeavesWithoutAnotherCall() throws Exception {
    var consumer = session().createConsumer(queue);
    var producer = context().createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    for (String text : numbers(0, 3_000)) {
      producer.send(queue, text);
    }

    expect(consumer, numbers(0, 3_000));
    await("all are acknowledged", () -> queued().isEmpty());
  }

  @Test
  void aListenerThatBlocksDoesNotHoldBackEarlierAcknowledgements() throws Exception {
    send(queue, numbers(0, 50));
    var calls = new AtomicInteger();
    var proceed = new Semaphore(0);
    context()
        .createConsumer(queue)
        .setMessageListener(
            message -> {
              if (calls.incrementAndGet() == 49) {
                proceed.acquireUninterruptibly();
              }
            });
    try {
      await("only two are left", () -> queued().equals(List.of("48", "49")));
    } finally {
      proceed.release();
    }
  }
}
