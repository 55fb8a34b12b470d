package io.heraldmq.conformance.advisory;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The advisories of a subscriber that stops reading come to several times the broker's heap. */
@Tag("classic-fails")
class StalledSubscriberTest extends AdvisoryScenarios {
  private static final int ROUNDS = 10;
  private static final int MESSAGES_PER_ROUND = 250;
  private static final String PADDING = "x".repeat(60_000);

  @Override
  protected void configure() {
    broker
        .inOwnJvm("-Xmx48m", "-XX:+ExitOnOutOfMemoryError")
        .children(
            policies("<policyEntry queue=\">\" advisoryForDelivery=\"true\"/>")
                // A send that would have to wait for space fails instead.
                + """
                <systemUsage><systemUsage sendFailIfNoSpace="true">
                  <tempUsage><tempUsage limit="400 mb"/></tempUsage>
                </systemUsage></systemUsage>
                """);
  }

  @Test
  void itHoldsUpNobodyAndLaterGetsEveryRecordedEventAndACountOfTheRest() throws Exception {
    var topic = advisoryTopic("*.Queue." + name);
    var withFullPrefetch = new Watcher(client("jms.prefetchPolicy.all=10").consume(topic));
    var resume = new CountDownLatch(1);
    var withFullSocket = listenOnTheSocketsThread(topic, resume);
    try {
      var client = client().nonPersistent();
      client.stock().setAlwaysSyncSend(false);
      var worker = client().consume(queue);
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < MESSAGES_PER_ROUND; i++) {
          client.send(queue, "work", "padding", PADDING);
        }
        for (int i = 0; i < MESSAGES_PER_ROUND; i++) {
          next(worker);
        }
        client.churn(queue, 1);
      }
    } finally {
      resume.countDown();
    }

    assertCatchesUp(withFullPrefetch::next);
    assertCatchesUp(() -> withFullSocket.poll(PATIENCE_MILLIS, MILLISECONDS));
    client().send(queue, "live again");
    withFullPrefetch.expect("message.delivered");
  }

  private LinkedBlockingQueue<Message> listenOnTheSocketsThread(
      ActiveMQTopic topic, CountDownLatch resume) throws JMSException {
    var heard = new LinkedBlockingQueue<Message>();
    client("jms.alwaysSessionAsync=false")
        .consume(topic)
        .setMessageListener(
            advisory -> {
              try {
                resume.await();
                heard.add(advisory);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    return heard;
  }

  private static void assertCatchesUp(Callable<Message> source) throws Exception {
    long delivered = 0;
    int producerEvents = 0;
    Message advisory = source.call();
    for (; !advisory.propertyExists("lostCount"); advisory = source.call()) {
      String type = advisory.getStringProperty("eventType");
      delivered += type.equals("message.delivered") ? 1 : 0;
      producerEvents += type.startsWith("producer.") ? 1 : 0;
    }
    assertEquals(2 * ROUNDS, producerEvents);
    assertEquals(ROUNDS * MESSAGES_PER_ROUND, delivered + advisory.getLongProperty("lostCount"));
  }
}
