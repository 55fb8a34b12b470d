package io.heraldmq.conformance.advisory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConnectionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A subscriber that was away gets what it missed, whatever became of the broker meanwhile. */
@Tag("classic-fails")
class HistoryTest extends AdvisoryScenarios {
  enum End {
    STOP,
    KILL
  }

  @Override
  protected void configure() {
    broker
        .inOwnJvm()
        .children(
            policies(
                """
                <policyEntry queue=">" expireMessagesPeriod="100"/>
                <policyEntry queue="traced.>" advisoryForDelivery="true"
                  sendAdvisoryIfNoConsumers="true"/>
                <policyEntry queue="bodies.>" includeBodyForAdvisory="true"
                  expireMessagesPeriod="100"/>
                <policyEntry topic="lossy.>">
                  <pendingMessageLimitStrategy>
                    <constantPendingMessageLimitStrategy limit="1"/>
                  </pendingMessageLimitStrategy>
                </policyEntry>
                """));
  }

  @ParameterizedTest
  @EnumSource
  void bothWaysOfResumingOutlastTheBroker(End end) throws Exception {
    String topic = "*.Queue." + name;
    var monitor = client("jms.clientID=" + name);
    var watcher = watchDurably(monitor, topic);
    client().consume(queue).close();
    long seen = sequenceOf(watcher.expect("consumer.started", "consumer.stopped"));
    monitor.connection.close();
    client().churn(queue, 1);
    restart(end);
    var consumer = client().consume(queue);

    var durable = watchDurably(client("jms.clientID=" + name), topic);
    var selecting = watchWhere(topic, "eventSequence > " + seen);
    consumer.close();
    for (Watcher resumed : List.of(durable, selecting)) {
      for (String type :
          List.of("producer.started", "producer.stopped", "consumer.started", "consumer.stopped")) {
        resumed.expect(type);
      }
    }
    durable.assertQuiet();
  }

  @ParameterizedTest
  @EnumSource
  void theWholeHistoryHasNoGapAtARestart(End end) throws Exception {
    var traced = new ActiveMQQueue("traced." + name);
    var watcher = watch("MessageDelivered", traced);
    var client = client("jms.clientID=" + name).nonPersistent();
    long start = sequenceNow();
    client.churn(queue, 100);
    client.send(traced, "numbered, but not recorded");
    long traffic = sequenceOf(watcher.next());
    restart(end);

    var before = watchWhere(">", "eventSequence > " + start).upTo("eventType", "broker.started");
    assertThat(sequenceOf(before.get(before.size() - 1))).isGreaterThan(traffic);
    for (int i = 0; i < 200; i++) {
      assertEquals(start + 1 + i, sequenceOf(before.get(i)));
    }
    List<String> reasons = new ArrayList<>();
    for (var advisory : before) {
      assertThat(advisory.getStringProperty("eventType")).doesNotStartWith("message.");
      reasons.add(advisory.getStringProperty("reason"));
    }
    assertEquals(end == End.STOP, reasons.contains("the broker stopped"));
  }

  @Test
  void aDurableSubscriberGetsAgainWhatItDidNotAcknowledge() throws Exception {
    var monitor = client("jms.clientID=" + name, Session.CLIENT_ACKNOWLEDGE);
    var watcher = watchDurably(monitor, "Producer.Queue." + name);
    client().churn(queue, 1);
    watcher.expect("producer.started").acknowledge();
    long unacknowledged = sequenceOf(watcher.expect("producer.stopped"));
    monitor.connection.close();

    var resumed = watchDurably(client("jms.clientID=" + name), "Producer.Queue." + name);
    assertEquals(unacknowledged, sequenceOf(resumed.next()));
  }

  @Test
  void aLongHistoryCanBeReadInOneTransaction() throws Exception {
    var monitor = client("jms.clientID=" + name, Session.SESSION_TRANSACTED);
    watchDurably(monitor, "Producer.Queue." + name);
    monitor.connection.close();
    client().churn(queue, 1_500);

    var resumed =
        watchDurably(
            client("jms.clientID=" + name, Session.SESSION_TRANSACTED), "Producer.Queue." + name);
    for (int i = 0; i < 1_500; i++) {
      resumed.expect("producer.started", "producer.stopped");
    }
  }

  @Test
  void lostMessagesAreRecordedWithNoSwitchAndNoSubscriber() throws Exception {
    long start = sequenceNow();
    var lossy = new ActiveMQTopic("lossy." + name);
    client("jms.prefetchPolicy.all=1").consume(lossy);
    var sender = client();
    sender.send(lossy, "prefetched");
    String dropped = sender.send(lossy, "dropped").getJMSMessageID();
    sender.send(lossy, "waiting");
    String expired = sender.timeToLive(1).send(queue, "fleeting").getJMSMessageID();
    next(client().consume(new ActiveMQQueue("ActiveMQ.DLQ"), "JMSMessageID = '" + expired + "'"));

    var watcher = watchWhere(">", "eventSequence > " + start + " AND eventType LIKE 'message.%'");
    assertEquals(
        dropped, watcher.expect("message.discarded").getStringProperty("orignalMessageId"));
    for (String type : List.of("message.expired", "message.deadLettered")) {
      assertEquals(expired, watcher.expect(type).getStringProperty("orignalMessageId"));
    }
  }

  @Test
  void neitherAPasswordNorABodyIsPublishedOrStoredUnlessThePolicyAsksForTheBody() throws Exception {
    var live = watch(">");
    long start = sequenceNow();
    var client = client("jms.userName=" + name + "-user&jms.password=" + name + "-password");
    client.nonPersistent().send(new ActiveMQQueue("traced." + name), name + "-lonely");
    client.timeToLive(1).send(queue, name + "-private");
    live.find("eventType", "message.expired");
    client.send(new ActiveMQQueue("bodies." + name), name + "-public");

    var expired = watchWhere("Expired.>", "eventSequence > " + start);
    assertNull(expired.next(ActiveMQTextMessage.class).getText());
    assertEquals(name + "-public", expired.next(ActiveMQTextMessage.class).getText());
    var opened =
        watchWhere("Connection", "eventSequence > " + start).find("userName", name + "-user");
    assertThat(Watcher.data(opened, ConnectionInfo.class).getPassword()).isNullOrEmpty();
    assertThat(opened.getProperties().toString()).doesNotContain("-password");

    broker.stop();
    String stored = dataFolderAsText();
    broker.start();
    for (String kept : List.of("-user", "-public")) {
      assertTrue(stored.contains(name + kept), kept);
    }
    for (String secret : List.of("-password", "-private", "-lonely")) {
      assertFalse(stored.contains(name + secret), secret);
    }
  }

  private void restart(End end) throws Exception {
    // An advisory goes out only once it is on disk, and so are the events before it.
    sequenceNow();
    if (end == End.KILL) {
      broker.kill();
    } else {
      broker.stop();
    }
    broker.start();
  }

  private String dataFolderAsText() throws Exception {
    var text = new StringBuilder();
    try (var files = Files.walk(broker.data())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file, ISO_8859_1));
      }
    }
    return text.toString();
  }
}
