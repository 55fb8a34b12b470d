package io.heraldmq.conformance.migration;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.harness.Client;
import io.heraldmq.conformance.harness.Exit;
import io.heraldmq.conformance.harness.Relay;
import io.heraldmq.conformance.harness.RunningCommand;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.util.ByteSequence;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Runs {@code herald migrate} against a real ActiveMQ Classic. Each test leaves that empty. */
@Tag("classic-fails")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MigrateTest {
  private static final int ORDERS = 1_000;
  private static final int FATAL_ORDER = 600;
  private static final String FATAL = "the acknowledgements are lost from here";
  private static final long HOUR_MILLIS = 3_600_000;
  private static final long PATIENCE_MILLIS = 60_000;
  private static final Queue DEAD = new ActiveMQQueue("ActiveMQ.DLQ");
  private static final ActiveMQTopic PRICES = new ActiveMQTopic("prices");

  private final Broker classic =
      new Broker().kind("classic").name("old").attributes("schedulerSupport='true'").inOwnJvm();
  private final Broker herald =
      new Broker()
          .kind("herald")
          .inOwnJvm()
          .attributes("populateJMSXUserID='true'")
          .children(
              """
              <plugins><simpleAuthenticationPlugin><users>
                <authenticationUser username='ada' password='secret' groups='admins'/>
                <authenticationUser username='bob' password='secret' groups='users'/>
              </users></simpleAuthenticationPlugin></plugins>
              """);

  @BeforeAll
  void start() throws Exception {
    Files.writeString(herald.home().resolve("password"), "\uFEFFsecret\r\n");
    startBoth();
  }

  @AfterEach
  void disconnect() {
    classic.disconnectAll();
    herald.disconnectAll();
  }

  @AfterAll
  void stop() throws Exception {
    try (classic) {
      herald.close();
    }
  }

  @Test
  void everythingArrivesOnceAndUnchangedThoughAllThreeProcessesAreKilled() throws Exception {
    Queue orders = new ActiveMQQueue("orders");
    Queue billing = new ActiveMQQueue("Consumer.billing.VirtualTopic.sales");
    Queue audit = new ActiveMQQueue("Consumer.audit.VirtualTopic.sales");
    Client old = atClassic("sender");
    sendOrders(orders);
    old.consume(billing).close();
    old.send(new ActiveMQTopic("VirtualTopic.sales"), "for billing alone");
    old.consume(audit).close();
    old.send(new ActiveMQTopic("VirtualTopic.sales"), "for both");
    subscribe(atClassic("early"), null).close();
    old.send(PRICES, "first", "cents", 500);
    subscribe(atClassic("late"), "cents > 100").close();
    old.send(PRICES, "cheap", "cents", 5);
    old.send(PRICES, "dear", "cents", 900);
    Message expired = atClassic("hasty").timeToLive(500).send(new ActiveMQQueue("stale"), "late");
    Message job = old.send(orders, "in an hour", "AMQ_SCHEDULED_DELAY", HOUR_MILLIS);
    long sentMillis = System.currentTimeMillis();
    List<ActiveMQMessage> held = browse(old, orders);
    // Herald heeds priorities without being asked to.
    held.sort(Comparator.comparingInt(message -> -message.getPriority()));
    List<List<Object>> before = describe(held);
    List<List<Object>> billingBefore = describe(browse(old, billing));
    List<List<Object>> auditBefore = describe(browse(old, audit));
    assertThat(List.of(before.size(), billingBefore.size(), auditBefore.size()))
        .containsExactly(ORDERS, 2, 1);
    await(() -> System.currentTimeMillis() > expired.getJMSExpiration());
    classic.disconnectAll();

    try (var relay = new Relay(classic.port())) {
      relay.loseRequestsOnceItSees(FATAL);
      Client watcher = atHerald("watcher");
      try (var run = new RunningCommand(herald.home(), arguments(relay.url(), "ada"))) {
        await(() -> !run.isAlive() || browse(watcher, orders).size() > FATAL_ORDER);
        assertThat(run.isAlive()).isTrue();
      }
    }
    herald.kill();
    classic.kill();
    disconnect();
    startBoth();
    int onBoth =
        browse(atClassic("a"), orders).size() + browse(atHerald("a"), orders).size() - ORDERS;
    assertThat(onBoth).as("orders that both brokers hold").isPositive();
    Exit exit = migrate("ada");

    assertThat(exit.status()).as(exit.output()).isZero();
    assertThat(exit.output()).contains(" 1  topic://prices, subscription watch of late");
    Client fresh = atHerald("reader");
    assertThat(describe(browse(fresh, orders))).containsExactlyElementsOf(before);
    assertThat(describe(browse(fresh, billing))).isEqualTo(billingBefore);
    assertThat(describe(browse(fresh, audit))).isEqualTo(auditBefore);
    assertThat(browse(fresh, DEAD))
        .extracting(Message::getJMSMessageID)
        .containsExactly(expired.getJMSMessageID());
    fresh.send(PRICES, "new but cheap", "cents", 1);
    fresh.send(PRICES, "end", "cents", 999);
    assertThat(textsUntilEnd(subscribe(atHerald("early"), null)))
        .containsExactly("first", "cheap", "dear", "new but cheap");
    assertThat(textsUntilEnd(subscribe(atHerald("late"), "cents > 100"))).containsExactly("dear");
    assertThat(jobs(fresh, 0, Long.MAX_VALUE)).containsExactly("in an hour");
    assertThat(
            jobs(
                fresh, job.getJMSTimestamp() + HOUR_MILLIS - 500, sentMillis + HOUR_MILLIS + 1_000))
        .containsExactly("in an hour");
    assertThat(browse(atClassic("b"), orders)).isEmpty();
    assertThat(jobs(atClassic("c"), 0, Long.MAX_VALUE)).isEmpty();
  }

  @Test
  void aJobThatFiresAtBothBrokersAfterAKillIsDeliveredOnce() throws Exception {
    Queue reminders = new ActiveMQQueue("reminders");
    Client old = atClassic("sender");
    old.send(reminders, "once", "AMQ_SCHEDULED_DELAY", 3_000L);
    try (var relay = new Relay(classic.port())) {
      relay.loseRequestsOnceItSees("REMOVE");
      try (var run =
          new RunningCommand(herald.home(), arguments(relay.url(), "ada", "--scheduled"))) {
        await(() -> !run.isAlive() || relay.isLosingRequests());
      }
    }
    await(() -> !browse(old, reminders).isEmpty());

    assertThat(migrate("ada", "--queue", "reminders").status()).isZero();

    Client fresh = atHerald("reader");
    await(() -> !jobs(fresh, 0, Long.MAX_VALUE).contains("once"));
    assertThat(browse(fresh, reminders)).hasSize(1);
    assertThat(browse(old, reminders)).isEmpty();
  }

  @Test
  void nothingMovesForAStrangerInADryRunOrPastAConsumer() throws Exception {
    Queue notes = new ActiveMQQueue("notes");
    Client old = atClassic("sender").nonPersistent();
    old.send(notes, "fleeting");

    Exit stranger = migrate("bob", "--queue", "notes");
    Exit dryRun = migrate("ada", "--queue", "notes", "--dry-run");
    old.consume(notes, "wanted = true");
    Exit inUse = migrate("ada", "--queue", "notes");

    assertThat(stranger.output()).contains("group admins");
    assertThat(dryRun.output()).contains(" 1  queue://notes");
    assertThat(inUse.output()).contains("queue://notes has the consumer");
    assertThat(List.of(stranger.status(), dryRun.status(), inUse.status()))
        .containsExactly(1, 0, 4);
    assertThat(browse(atHerald("reader"), notes)).isEmpty();

    assertThat(migrate("ada", "--queue", "notes", "--allow-consumers").status()).isZero();
    herald.kill();
    herald.start();
    assertThat(browse(atHerald("later"), notes))
        .extracting(Message::getJMSDeliveryMode)
        .containsExactly(DeliveryMode.NON_PERSISTENT);
  }

  private void startBoth() throws Exception {
    classic.launch();
    herald.start();
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofMinutes(2))
        .until(classic::isListening);
  }

  /** Each has a producer of its own, and all claim to be the same send. */
  private void sendOrders(Queue queue) throws JMSException {
    var client = new Client(classic.connect(factory(classic, "orders")), SESSION_TRANSACTED);
    client.stock().setAlwaysSyncSend(false);
    for (int i = 0; i < ORDERS; i++) {
      client.stock().setUseCompression(i % 7 == 0);
      Message message = order(client.session, i);
      message.setJMSCorrelationID("order " + i);
      message.setJMSType("kind " + i % 3);
      message.setJMSReplyTo(new ActiveMQTopic("answers"));
      message.setStringProperty("JMSXGroupID", "group " + i % 4);
      message.setStringProperty("_AMQ_DUPL_ID", "same");
      message.setStringProperty("note", i >= FATAL_ORDER ? FATAL : "grüße");
      message.setShortProperty("number", (short) i);
      try (MessageProducer producer = client.session.createProducer(queue)) {
        producer.send(message, DeliveryMode.PERSISTENT, i % 10, i % 2 * HOUR_MILLIS);
      }
    }
    client.session.commit();
  }

  private static Message order(Session session, int number) throws JMSException {
    return switch (number % 6) {
      case 0 -> session.createTextMessage("order " + number);
      case 1 -> session.createObjectMessage(Duration.ofDays(number));
      case 2 -> {
        var bytes = session.createBytesMessage();
        bytes.writeBytes(new byte[number]);
        yield bytes;
      }
      case 3 -> {
        var map = session.createMapMessage();
        map.setDouble("amount", number / 3.0);
        yield map;
      }
      case 4 -> {
        var stream = session.createStreamMessage();
        stream.writeLong(number);
        yield stream;
      }
      default -> session.createMessage();
    };
  }

  private static List<List<Object>> describe(List<ActiveMQMessage> messages) {
    Function<ByteSequence, String> hex =
        bytes ->
            bytes == null
                ? "none"
                : HexFormat.of().formatHex(bytes.data, bytes.offset, bytes.offset + bytes.length);
    return messages.stream()
        .map(
            it ->
                Arrays.<Object>asList(
                    it.getClass(),
                    it.getJMSMessageID(),
                    it.getDestination(),
                    it.getOriginalDestination(),
                    it.getReplyTo(),
                    it.getCorrelationId(),
                    it.getType(),
                    it.getGroupID(),
                    it.getUserID(),
                    it.isPersistent(),
                    it.getPriority(),
                    it.getTimestamp(),
                    it.getExpiration(),
                    it.getBrokerInTime(),
                    it.isCompressed(),
                    hex.apply(it.getMarshalledProperties()),
                    hex.apply(it.getContent())))
        .toList();
  }

  private static List<ActiveMQMessage> browse(Client client, Queue queue) throws JMSException {
    try (var browser = client.session.createBrowser(queue)) {
      List<ActiveMQMessage> found = new ArrayList<>();
      for (Object message : Collections.list((Enumeration<?>) browser.getEnumeration())) {
        found.add((ActiveMQMessage) message);
      }
      return found;
    }
  }

  /** The texts of the jobs that fall due in the range. */
  private static List<String> jobs(Client client, long fromMillis, long toMillis)
      throws JMSException {
    Destination replies = client.session.createTemporaryQueue();
    Message request = client.session.createMessage();
    request.setJMSReplyTo(replies);
    request.setStringProperty("AMQ_SCHEDULER_ACTION", "BROWSE");
    request.setStringProperty("ACTION_START_TIME", Long.toString(fromMillis));
    request.setStringProperty("ACTION_END_TIME", Long.toString(toMillis));
    client.producer.send(new ActiveMQTopic("ActiveMQ.Scheduler.Management"), request);
    // ActiveMQ lets a persistent message overtake the answers.
    client.producer.send(
        replies, client.session.createTextMessage("end"), DeliveryMode.NON_PERSISTENT, 4, 0);
    return textsUntilEnd(client.consume(replies));
  }

  private static List<String> textsUntilEnd(MessageConsumer consumer) throws JMSException {
    try (consumer) {
      List<String> texts = new ArrayList<>();
      while (!texts.contains("end")) {
        texts.add(((TextMessage) consumer.receive(PATIENCE_MILLIS)).getText());
      }
      return texts.subList(0, texts.size() - 1);
    }
  }

  private static MessageConsumer subscribe(Client client, String selector) throws JMSException {
    return client.session.createDurableSubscriber(PRICES, "watch", selector, false);
  }

  private Exit migrate(String user, String... options) throws Exception {
    return herald.herald(arguments(classic.url(), user, options).toArray(String[]::new));
  }

  private List<String> arguments(String from, String user, String... options) {
    List<String> all = new ArrayList<>(List.of("migrate", "--from", from, "--to", herald.url()));
    all.addAll(List.of("--to-user", user, "--to-password-file", herald.home() + "/password"));
    all.addAll(List.of(options));
    return all;
  }

  private Client atClassic(String clientId) throws JMSException {
    return new Client(classic.connect(factory(classic, clientId)), AUTO_ACKNOWLEDGE);
  }

  private Client atHerald(String clientId) throws JMSException {
    return new Client(herald.connect(factory(herald, clientId)), AUTO_ACKNOWLEDGE);
  }

  private static ActiveMQConnectionFactory factory(Broker broker, String clientId) {
    var factory = new ActiveMQConnectionFactory("ada", "secret", broker.url());
    factory.setClientID(clientId);
    return factory;
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .until(condition);
  }
}
