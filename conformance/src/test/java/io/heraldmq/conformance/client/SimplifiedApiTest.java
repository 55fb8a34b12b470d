package io.heraldmq.conformance.client;

import static io.heraldmq.conformance.harness.Branches.xid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.heraldmq.client.HeraldTopic;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import jakarta.jms.TransactionInProgressRuntimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sections 2.8, 6 and 8.6: contexts, their producers and consumers, and closing them. */
class SimplifiedApiTest extends ClientScenarios {
  @Test
  void eachKindOfBodyIsSentAndReceivedDirectly() {
    var context = context();
    context
        .createProducer()
        .send(queue, "text")
        .send(queue, Map.<String, Object>of("size", 7))
        .send(queue, new byte[] {1, 2})
        .send(queue, 42L);

    var consumer = context.createConsumer(queue);
    assertThat(nextText(consumer)).isEqualTo("text");
    assertThat((Object) consumer.receiveBody(Map.class, PATIENCE_MILLIS))
        .isEqualTo(Map.of("size", 7));
    assertThat(consumer.receiveBody(byte[].class, PATIENCE_MILLIS)).containsExactly(1, 2);
    assertThat(consumer.receiveBody(Long.class, PATIENCE_MILLIS)).isEqualTo(42L);
  }

  @Test
  void aProducersHeadersAndPropertiesReplaceTheMessagesOwn() throws Exception {
    var context = context();
    var message = context.createTextMessage("a");
    message.setIntProperty("size", 1);
    message.setJMSType("draft");
    context
        .createProducer()
        .setProperty("size", 2)
        .setJMSType("order")
        .setJMSReplyTo(topic)
        .setPriority(8)
        .setDisableMessageTimestamp(true)
        .send(queue, message);

    var received = context.createConsumer(queue).receive(PATIENCE_MILLIS);
    assertThat(received.getIntProperty("size")).isEqualTo(2);
    assertThat(received.getJMSType()).isEqualTo("order");
    assertThat(received.getJMSReplyTo()).isEqualTo(new HeraldTopic(name));
    assertThat(received.getJMSPriority()).isEqualTo(8);
    assertThat(received.getJMSTimestamp()).isZero();
    assertThrows(
        MessageNotWriteableRuntimeException.class,
        () -> context.createProducer().setProperty("size", 3).send(queue, received));
  }

  @Test
  void aBodyOfTheWrongTypeComesAgainUnflaggedIfAcknowledgementIsAutomatic() throws Exception {
    send(queue, "a");
    var consumer = context().createConsumer(queue);

    assertThrows(
        MessageFormatRuntimeException.class,
        () -> consumer.receiveBody(byte[].class, PATIENCE_MILLIS));

    var again = consumer.receive(PATIENCE_MILLIS);
    assertThat(again.getJMSRedelivered()).isFalse();
    assertThat(again.getIntProperty("JMSXDeliveryCount")).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {JMSContext.CLIENT_ACKNOWLEDGE, JMSContext.SESSION_TRANSACTED})
  void aBodyOfTheWrongTypeCountsAsDeliveredInOtherModes(int mode) throws Exception {
    send(queue, "a", "b");
    var consumer = context(mode).createConsumer(queue);

    assertThrows(
        MessageFormatRuntimeException.class,
        () -> consumer.receiveBody(byte[].class, PATIENCE_MILLIS));

    assertThat(nextText(consumer)).isEqualTo("b");
  }

  @Test
  void aConnectionClosesWithTheLastOfItsContexts() {
    var first = context();
    first.setClientID(name);
    var second = first.createContext(JMSContext.AUTO_ACKNOWLEDGE);
    first.close();

    second.createProducer().send(queue, "still open");
    assertThrows(IllegalStateRuntimeException.class, first::createProducer);
    assertThrows(InvalidClientIDRuntimeException.class, () -> context().setClientID(name));
    second.close();
    context().setClientID(name);
  }

  @Test
  void withoutAutoStartNothingIsDeliveredUntilTheStart() throws Exception {
    send(queue, "a");
    var context = context();
    context.setAutoStart(false);
    var consumer = context.createConsumer(queue);

    assertThat(consumer.receive(QUIET_MILLIS)).isNull();
    context.start();
    assertThat(nextText(consumer)).isEqualTo("a");
  }

  @Test
  void mistakesHaveTheirUncheckedExceptions() {
    var context = context();
    assertThrows(InvalidSelectorRuntimeException.class, () -> context.createConsumer(queue, "= ="));
    assertThrows(InvalidSelectorRuntimeException.class, () -> context.createBrowser(queue, "= ="));
    assertThrows(
        InvalidDestinationRuntimeException.class, () -> context.createProducer().send(null, "a"));
    assertThrows(IllegalStateRuntimeException.class, context::commit);
    assertThrows(IllegalStateRuntimeException.class, () -> context.setClientID("late"));
    assertThrows(
        IllegalStateRuntimeException.class, () -> context.createDurableConsumer(topic, "a"));
    assertThrows(JMSRuntimeException.class, () -> context.createContext(9));
    assertThrows(JMSRuntimeException.class, () -> context.createProducer().setPriority(10));
  }

  @Test
  void aListenerMayCloseItsConsumerButNotStopOrCloseItsContext() throws Exception {
    send(queue, "a", "b");
    var context = context();
    var consumer = context.createConsumer(queue);
    BlockingQueue<List<Throwable>> refusals = new LinkedBlockingQueue<>();
    consumer.setMessageListener(
        message -> {
          consumer.close();
          refusals.add(
              Arrays.asList(catchThrowable(context::stop), catchThrowable(context::close)));
        });

    assertThat(take(refusals)).hasOnlyElementsOfType(IllegalStateRuntimeException.class);
    expectOnly(session().createConsumer(queue), "b");
  }

  @Test
  void aCloseWaitsForTheRunningListenerWhichMayStillSend() throws Exception {
    send(queue, "request");
    var context = context();
    var entered = new CountDownLatch(1);
    var proceed = new Semaphore(0);
    context
        .createConsumer(queue)
        .setMessageListener(
            message -> {
              entered.countDown();
              proceed.acquireUninterruptibly();
              context.createProducer().send(queue, "reply");
            });
    entered.await();

    var closing = new Thread(context::close);
    closing.start();
    await("the close waits", () -> closing.getState().name().endsWith("WAITING"));
    proceed.release();
    closing.join();

    assertThat(queued()).containsExactly("reply");
  }

  @ParameterizedTest
  @ValueSource(ints = {JMSContext.CLIENT_ACKNOWLEDGE, JMSContext.SESSION_TRANSACTED})
  void closingAConsumerDoesNotAffectTheAcknowledgementOfWhatItReceived(int mode) throws Exception {
    send(queue, "a", "b", "c");
    var context = context(mode);
    for (String text : List.of("a", "b")) {
      try (var consumer = context.createConsumer(queue)) {
        assertThat(nextText(consumer)).isEqualTo(text);
      }
    }

    if (context.getTransacted()) {
      context.commit();
    } else {
      context.acknowledge();
    }

    expect(session().createConsumer(queue), "c");
    assertThat(queued()).doesNotContain("a", "b");
  }

  @Test
  @Tag("classic-fails")
  void anXaContextsWorkIsDeliveredAgainWhenAnotherConnectionRollsItBack() throws Exception {
    send(queue, "job");
    var xid = xid(name);
    var coordinator = closedLater(factory("").createXAContext()).getXAResource();
    var context = closedLater(factory("").createXAContext());
    var consumer = context.createConsumer(queue);
    assertThrows(IllegalStateRuntimeException.class, consumer::receiveNoWait);
    coordinator.start(xid, XAResource.TMNOFLAGS);
    coordinator.end(xid, XAResource.TMSUCCESS);

    context.getXAResource().start(xid, XAResource.TMJOIN);
    assertThat(nextText(consumer)).isEqualTo("job");
    assertThrows(TransactionInProgressRuntimeException.class, context::commit);
    context.getXAResource().end(xid, XAResource.TMSUCCESS);
    coordinator.rollback(xid);

    context.getXAResource().start(xid, XAResource.TMNOFLAGS);
    assertThat(nextText(consumer)).isEqualTo("job");
    context.getXAResource().end(xid, XAResource.TMSUCCESS);
    context.getXAResource().commit(xid, true);
    assertThat(queued()).isEmpty();
  }
}
