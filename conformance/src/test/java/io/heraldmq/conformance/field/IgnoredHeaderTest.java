package io.heraldmq.conformance.field;

import static io.heraldmq.conformance.harness.Traffic.fill;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.SharedBrokerScenarios;
import java.time.Duration;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a sender asks for in a header happens, with no broker setting to discover first. */
@Tag("classic-fails")
class IgnoredHeaderTest extends SharedBrokerScenarios {
  @Test
  void anUrgentMessageOvertakesTheBacklog() throws Exception {
    fill(broker, queue, 2_000, (newsletter, i) -> {});
    var session = session();
    session.createProducer(queue).send(text(session, "login code"), PERSISTENT, 9, 0);

    expect(session.createConsumer(queue), "login code", "0");
  }

  @Test
  void aDelayedMessageWaits() throws Exception {
    var consumer = session().createConsumer(queue);
    long startMillis = System.currentTimeMillis();
    fill(broker, queue, 1, (note, i) -> note.setLongProperty("AMQ_SCHEDULED_DELAY", 2_000));

    expect(consumer, "0");

    assertThat(System.currentTimeMillis() - startMillis).isGreaterThanOrEqualTo(2_000);
  }

  @Test
  @Tag("stock-client")
  void aMessageThatExpiresOnArrivalIsDeadLetteredAndBlamesTheClock() throws Exception {
    var session = session();
    var producer = session.createProducer(queue);
    producer.setTimeToLive(Duration.ofMinutes(2).toMillis());
    producer.send(new StampedByASlowClock());

    // A broker can't tell a slow clock from a send that was held up, so it must not restamp.
    var dead = next(session.createConsumer(new ActiveMQQueue("ActiveMQ.DLQ")));

    assertThat(dead.getStringProperty("dlqDeliveryFailureCause")).contains("clock");
  }

  /** On the wire, the same as a message from a host whose clock is ten minutes behind. */
  private static final class StampedByASlowClock extends ActiveMQTextMessage {
    private static final long LAG_MILLIS = Duration.ofMinutes(10).toMillis();

    @Override
    public void setJMSTimestamp(long timestamp) {
      super.setJMSTimestamp(timestamp - LAG_MILLIS);
    }

    @Override
    public void setJMSExpiration(long expiration) {
      super.setJMSExpiration(expiration - LAG_MILLIS);
    }
  }
}
