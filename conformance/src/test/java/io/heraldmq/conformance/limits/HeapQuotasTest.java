package io.heraldmq.conformance.limits;

import static io.heraldmq.conformance.limits.Speech.field;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.network.BareBridge;
import jakarta.jms.Connection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.openwire.OpenWireFormat;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Spends each quota that grows with the heap. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HeapQuotasTest extends CappedHeapScenarios {
  private static final int BATCH = 100;
  private static final String ENDPOINTS = "consumers, producers and durable subscriptions";

  @Override
  protected void configure() {
    super.configure();
    broker.children(
        policies(
            """
            <policyEntry queue='small' memoryLimit='1kb'>
              <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
            </policyEntry>
            """));
  }

  @Override
  void awaitCalm() {
    await(
        "only the bystander is left",
        () -> api("GET", "connections?limit=2", "").split("tcp://", -1).length == 2);
  }

  @Test
  void destinations() throws Exception {
    expectQuota("destinations", 4_096, i -> "SEND\ndestination:/temp-queue/" + i);
  }

  @Test
  void consumers() throws Exception {
    expectQuota(ENDPOINTS, 4_096, i -> "SUBSCRIBE\ndestination:/queue/q" + i % 100 + "\nid:" + i);
  }

  @Test
  void aTopicsSubscriberCountsTwice() throws Exception {
    expectQuota(ENDPOINTS, 2 * 4_096, i -> "SUBSCRIBE\ndestination:/topic/t\nid:" + i);
  }

  @Test
  void aLongSelectorCountsMore() throws Exception {
    String selector = "a" + "+a".repeat(5_000) + "=1";
    expectQuota(
        ENDPOINTS,
        4_096 * (2 + (selector.length() - 128) / 32),
        i -> "SUBSCRIBE\ndestination:/topic/t\nid:" + i + "\nselector:" + selector);
  }

  @Test
  void aWildcardCountsForItsSegments() throws Exception {
    String tail = ".a".repeat(2_000) + ".*";
    expectQuota(
        ENDPOINTS,
        4_096 * (1 + tail.length() / 512 + 2_001 / 14),
        i -> "SUBSCRIBE\nid:" + i + "\ndestination:/queue/" + i + tail);
  }

  @Test
  void openTransactions() throws Exception {
    expectQuota("open transactions", 8_192, i -> "BEGIN\ntransaction:" + i);
  }

  @Test
  void sendsInOpenTransactions() throws Exception {
    expectQuota(
        "messages in open transactions",
        1_024,
        i -> (i == 0 ? "BEGIN" : "SEND\ndestination:/queue/" + name) + "\ntransaction:t");
  }

  /** Those that are not forgotten stay. */
  @Test
  @Order(Integer.MAX_VALUE - 1)
  void producersWithLongIdsAreForgottenBeforeTheyFillTheHeap() throws Exception {
    Line line = open("tcp");
    OpenWireFormat format = Speech.openWire(line);
    int count = 60_000;
    for (int i = 1; i <= count; i++) {
      var message = new ActiveMQMessage();
      message.setProducerId(new ProducerId(i + "x".repeat(1_000) + ":1:1"));
      message.setMessageId(new MessageId(message.getProducerId(), 1));
      message.setDestination(new ActiveMQTopic(name));
      message.setResponseRequired(i == count);
      line.write(Speech.frame(format, message));
    }
    assertThat(Speech.response(line, format).isException()).isFalse();
  }

  @Test
  void connections() throws Exception {
    expectConnections("stomp", 16 << 10, "CONNECT\n\n\0", "\0");
    assertThat(broker.log()).containsPattern("heap allows \\d+ connections");
  }

  @Test
  void httpConnections() throws Exception {
    expectConnections("http", 48 << 10, "GET /health HTTP/1.1\r\nHost:localhost\r\n\r\n", "}");
  }

  @Test
  void sessionsAndWills() throws Exception {
    String will = "\0" + field(name) + field("x".repeat(60_000));
    String answer = "20 00 00";
    int count = 0;
    for (; count < 200 && answer.startsWith("20 00 00"); count++) {
      String connect = field("MQTT") + "\5\6\0\0\0" + field(name + count) + will;
      answer = Speech.mqttAnswer(open("mqtt").write(Speech.mqttPacket(0x10, connect)));
    }
    assertThat(answer).startsWith("20 00 97");
    assertAbout(8 * 2 * 60_000, count);
  }

  @Test
  void largeSendsThatWaitForSpaceAreRefusedBeforeTheyFillTheHeap() throws Exception {
    String send = "SEND\ndestination:/queue/small\nreceipt:r\n\n" + "x".repeat(3_000_000) + "\0";
    assertThat(Speech.stomp(open("stomp")).write(send).readUntil("\0")).startsWith("RECEIPT");
    List<Line> senders = new ArrayList<>();
    for (int i = 0; i < 24; i++) {
      senders.add(Speech.stomp(open("stomp")).write(send));
    }
    assertThat(senders.get(23).readUntil("\0")).startsWith("ERROR").contains("is full");
    try (Connection connection = broker.connect()) {
      session(connection)
          .createConsumer(new ActiveMQQueue("small"))
          .setMessageListener(taken -> {});
      assertThat(senders.get(0).readUntil("\0")).startsWith("RECEIPT");
    }
  }

  /** Most of them stay in doubt. */
  @Test
  @Order(Integer.MAX_VALUE)
  void messagesInDoubtStopTheirUsersBridgesUntilSomeAreReleased() throws Exception {
    var far = new ActiveMQQueue(name + ".far");
    Line sender = Speech.stomp(open("stomp"));
    String send = "SEND\npersistent:true\ndestination:/queue/" + far.getPhysicalName();
    sender.write((send + "\n\nx\0").repeat(30_000) + send + "\nreceipt:r\n\nx\0").readUntil("\0");
    for (int left = 0; left < 15; left++) {
      try (var bridge = new BareBridge(broker, name + left, null, "prefetchSize=2000")) {
        bridge.announce(bridge.consumer(far));
        await("its window is full", () -> bridge.unreadCount() == 2_000 || doubtsAreSpent());
        if (doubtsAreSpent()) {
          assertAbout(8 * 384, 2_000 * left);
          assertThat(bridge.unreadCount()).isZero();
          api("POST", "bridges/release", "{\"brokerId\":\"" + name + "0\"}");
          assertThat(bridge.next().getText()).isEqualTo("x");
          return;
        }
        bridge.logOut();
      }
    }
    throw new AssertionError("Every message is in doubt");
  }

  private boolean doubtsAreSpent() throws IOException {
    return broker.log().contains("notes on messages in doubt");
  }

  /** Sends STOMP frames with these heads until one is refused. */
  private void expectQuota(String things, int heapBytesEach, IntFunction<String> head)
      throws IOException {
    Line line = Speech.stomp(open("stomp"));
    for (int count = 0; count < 2 * HEAP_BYTES / heapBytesEach; ) {
      var batch = new StringBuilder();
      for (int i = 0; i < BATCH; i++) {
        batch.append(head.apply(count + i)).append("\nreceipt:r\n\nx\0");
      }
      line.write(batch.toString());
      for (int i = 0; i < BATCH; i++, count++) {
        String answer = line.readUntil("\0");
        if (!answer.contains("RECEIPT")) {
          assertThat(answer).containsPattern("heap allows \\S+ " + things);
          assertAbout(heapBytesEach, count);
          return;
        }
      }
    }
    throw new AssertionError("Nothing was refused");
  }

  /** Opens them in bursts, so that on a slow machine the first do not time out before the last. */
  private void expectConnections(String port, int heapBytesEach, String request, String replyEnd)
      throws IOException {
    int burstSize = 100;
    int answered = 0;
    for (int opened = 0; answered == opened; opened += burstSize) {
      assertThat(opened).isLessThan((int) (2L * HEAP_BYTES / heapBytesEach));
      List<Line> burst = new ArrayList<>();
      for (int i = 0; i < burstSize; i++) {
        burst.add(open(port).write(request));
      }
      for (Line line : burst) {
        answered += line.readUntil(replyEnd).isEmpty() ? 0 : 1;
      }
    }
    assertAbout(heapBytesEach, answered);
  }

  /** In so small a heap, the ceiling comes before some quotas. */
  private static void assertAbout(int heapBytesEach, int count) {
    assertThat((double) count * heapBytesEach / HEAP_BYTES).isBetween(0.6, 1.1);
  }
}
