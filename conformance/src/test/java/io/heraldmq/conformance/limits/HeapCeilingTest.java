package io.heraldmq.conformance.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.OwnBrokerScenarios;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spends several quotas at once, in a heap of 64 MB. The broker exits if that runs out. */
@Tag("classic-fails")
class HeapCeilingTest extends OwnBrokerScenarios {
  private static final int BATCH = 50;
  private static final int MOST_REQUESTS = 100_000;
  private static final String SELECTOR = "a" + "+a".repeat(5_000) + "=1";
  private static final String ENDPOINTS = "durable subscriptions";

  private final List<Line> lines = new ArrayList<>();

  @BeforeEach
  void startSmall() throws Exception {
    broker.alsoServe("stomp").inOwnJvm("-Xmx64m").start();
  }

  @AfterEach
  void hangUp() throws IOException {
    for (Line line : lines) {
      line.close();
    }
  }

  @Test
  void longNamesAndOfflineSelectorsAreRefusedAndWhatWasStoredOpensInASmallerHeap()
      throws Exception {
    Line owner = open().write("CONNECT\naccept-version:1.2\nclient-id:c\n\n\0");
    assertThat(owner.readUntil("\0")).startsWith("CONNECTED");
    Line sender = connect();
    int subscriptions = spend(owner, ENDPOINTS, 1, HeapCeilingTest::goOffline);
    int queues = spend(sender, "destinations", 1, i -> "SEND\npersistent:true" + longName(i));
    assertThat(subscriptions).isBetween(30, 60);
    assertThat(queues).isBetween(100, 300);

    broker.stop();
    broker.inOwnJvm("-Xmx48m").start();

    try (Connection connection = broker.connect("jms.watchTopicAdvisories=false&jms.clientID=c")) {
      Session session = session(connection);
      for (int i = 0; i < subscriptions; i++) {
        session.unsubscribe(String.valueOf(i));
      }
    }
    Line reader = connect().write("SUBSCRIBE\nid:1\ndestination:/queue/long.*\n\n\0");
    for (int i = 0; i < queues; i++) {
      assertThat(reader.readUntil("\0")).startsWith("MESSAGE");
    }
  }

  @Test
  void quotasThatAreSpentTogetherBesideAFullCacheLeaveTheBrokerServing() throws Exception {
    Session bystander = session("jms.watchTopicAdvisories=false");
    var producer = bystander.createProducer(queue);
    var consumer = bystander.createConsumer(queue);
    List<Line> spenders = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      spenders.add(connect());
    }
    Line filler = connect();
    fill(filler, 2_000, i -> "SEND\ndestination:/queue/full\npadding:" + "x".repeat(10_000));

    spend(spenders.get(0), ENDPOINTS, BATCH, i -> "SUBSCRIBE\ndestination:/queue/idle\nid:" + i);
    spend(spenders.get(1), "destinations", BATCH, i -> "SEND\ndestination:/queue/q" + i);
    spend(spenders.get(2), "open transactions", BATCH, i -> "BEGIN\ntransaction:" + i);
    fill(
        filler,
        30_000,
        i -> "SEND\ndestination:/queue/full\n_AMQ_DUPL_ID:%d\nJMSXGroupID:%1$d".formatted(i));
    int connections = 0;
    while (open().write("CONNECT\n\n\0").readUntil("\0").startsWith("CONNECTED")) {
      assertThat(++connections).isLessThan(2_000);
    }

    producer.send(text(bystander, "served"));
    expect(consumer, "served");
    hangUp();
    await("a client can subscribe again", this::canSubscribe);
  }

  @Test
  void wildcardConsumersCountForEachQueueThatTheyMatch() throws Exception {
    fill(connect(), 1_000, i -> "SEND\ndestination:/queue/many." + i);
    Line creator = connect();
    int consumers =
        spend(
            connect(),
            "matches of a wildcard",
            1,
            i -> "SUBSCRIBE\ndestination:/queue/many.*\nselector:a=1\nid:" + i);

    assertThat(consumers).isBetween(35, 65);
    assertThat(spend(creator, "matches", 1, i -> "SEND\ndestination:/queue/many.more")).isZero();
    hangUp();
    await("their matches are given back", this::canSubscribe);
  }

  @Test
  void longNamesCountMoreForQueues() throws Exception {
    assertThat(spend(connect(), "destinations", BATCH, i -> "SEND" + longName(i)))
        .isBetween(800, 1_024);
  }

  @Test
  void longNamesCountMoreForRetainedMessages() throws Exception {
    String head = "SEND\nActiveMQ.Retain:true\ndestination:/topic/" + "x".repeat(4_000);
    assertThat(spend(connect(), "retained messages", BATCH, i -> head + i)).isBetween(600, 1_024);
  }

  private boolean canSubscribe() throws IOException {
    Line line = open().write("CONNECT\n\n\0");
    line.write(frame("SUBSCRIBE\nid:1\nselector:a=1\ndestination:/queue/many.*"));
    return line.readUntil("RECEIPT", "ERROR").endsWith("RECEIPT");
  }

  private static String goOffline(int number) {
    return "SUBSCRIBE\ndestination:/topic/t\nid:%d\nactivemq.subscriptionName:%1$d\nselector:%s\n\n\0"
            .formatted(number, SELECTOR)
        + ("UNSUBSCRIBE\nid:" + number);
  }

  private static String longName(int number) {
    return "\ndestination:/queue/long." + number + "x".repeat(4_000);
  }

  /** Returns how many requests succeeded before the first was refused. */
  private static int spend(Line line, String things, int batch, IntFunction<String> head)
      throws IOException {
    for (int count = 0; count < MOST_REQUESTS; ) {
      for (int i = 0; i < batch; i++) {
        line.write(frame(head.apply(count + i)));
      }
      for (int i = 0; i < batch; i++, count++) {
        String answer = line.readUntil("\0");
        if (!answer.startsWith("RECEIPT")) {
          assertThat(answer).contains("heap allows", things);
          return count;
        }
      }
    }
    throw new AssertionError("Nothing was refused");
  }

  private static void fill(Line line, int count, IntFunction<String> head) throws IOException {
    for (int i = 1; i < count; i++) {
      line.write(head.apply(i) + "\n\n\0");
    }
    assertThat(line.write(frame(head.apply(0))).readUntil("\0")).startsWith("RECEIPT");
  }

  private static String frame(String head) {
    return head + "\nreceipt:r\n\nx\0";
  }

  private Line connect() throws IOException {
    return Speech.stomp(open());
  }

  private Line open() throws IOException {
    var line = new Line(broker.port("stomp"));
    lines.add(line);
    return line;
  }
}
