package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Branches;
import io.heraldmq.conformance.harness.Client;
import io.heraldmq.conformance.harness.Relay;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.List;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Stages each cause of a stuck queue. All are staged first and asked about afterwards, since a
 * consumer or transaction counts as stuck only after a while.
 */
class WhyTest extends AdminScenarios {
  private static final String ONE_AT_A_TIME = "&jms.prefetchPolicy.all=1";

  private MessageConsumer slowConsumer;
  private Client slowClient;

  @Override
  protected void configure() {
    broker.children(
        policies(
            """
            <policyEntry queue="small" memoryLimit="64kb" producerFlowControl="true">
              <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
            </policyEntry>
            <policyEntry queue="held" consumersBeforeDispatchStarts="2" timeBeforeDispatchStarts="600000"/>
            """));
  }

  @AfterEach
  @Override
  protected void closeClients() {}

  @BeforeAll
  void stageWhatTakesTime() throws Exception {
    for (String each : List.of("unstarted", "holding", "unasked", "open", "first")) {
      fill(each, 5, "");
    }
    Connection unstarted = broker.connect("jms.clientID=sleeper");
    unstarted.stop();
    session(unstarted).createConsumer(new ActiveMQQueue("unstarted"));

    MessageConsumer holder =
        client("jms.clientID=holder", Session.AUTO_ACKNOWLEDGE)
            .consume(new ActiveMQQueue("holding"));
    next(holder);

    client("jms.clientID=shy&jms.prefetchPolicy.all=0", Session.AUTO_ACKNOWLEDGE)
        .consume(new ActiveMQQueue("unasked"));
    client("jms.clientID=forgetful", Session.SESSION_TRANSACTED)
        .send(new ActiveMQQueue("open"), "uncommitted");

    session("jms.clientID=juggler" + ONE_AT_A_TIME)
        .createConsumer(new ActiveMQQueue("first,second"));
    fill("second", 1, "");

    fill("slow", 900, "");
    slowClient = client("jms.clientID=plodder", Session.AUTO_ACKNOWLEDGE);
    slowConsumer = slowClient.consume(new ActiveMQQueue("slow"));
  }

  @Test
  void anEmptyQueueHasNoCause() throws Exception {
    api.succeed("PUT", at(""), "");

    JsonNode why = api.get(at("/why"));

    assertThat(why.get("causes")).isEmpty();
    assertThat(why.get("summary").asString()).startsWith("The queue is empty");
  }

  @Test
  void aMisspeltQueueIsMetWithTheRightName() throws Exception {
    ApiClient.Answer answer = api.call("GET", "/queues/holdnig/why", "");

    assertThat(answer.status()).isEqualTo(404);
    assertThat(answer.error()).contains("Did you mean holding?");
  }

  @Test
  void noConsumer() throws Exception {
    send(queue, "a", "b");
    session().createConsumer(topic);

    assertThat(evidence(name, "NO_CONSUMER")).contains("2 messages waiting", "topic://" + name);
  }

  @Test
  void paused() throws Exception {
    send(queue, "a");
    api.post(at("/pause"), "");
    session().createConsumer(queue);

    assertThat(evidence(name, "PAUSED")).contains("1 message waiting, 1 consumer");
    assertThat(api.get(at("/why")).get("causes")).hasSize(1);
  }

  @Test
  void aPolicyThatAwaitsMoreConsumers() throws Exception {
    fill("held", 1, "");
    session().createConsumer(new ActiveMQQueue("held"));

    assertThat(evidence("held", "AWAITING_CONSUMERS"))
        .contains("consumersBeforeDispatchStarts is 2");
  }

  @Test
  void aConnectionThatIsNotStarted() throws Exception {
    assertThat(evidence("unstarted", "NOT_STARTED")).contains("sleeper", "5 unacknowledged");
  }

  @Test
  void aConsumerThatHasStoppedAcknowledging() throws Exception {
    assertThat(evidence("holding", "UNACKNOWLEDGED"))
        .contains("client holder at tcp://127.0.0.1:", "4 unacknowledged messages")
        .containsPattern("for \\d+ (s|min)");
  }

  @Test
  void aConsumerThatAnotherQueueHasFilled() throws Exception {
    assertThat(evidence("second", "NOT_STARTED")).contains("juggler", "of queue://first");
  }

  @Test
  void aConsumerThatHasGivenUpOnADeadLetter() throws Exception {
    fill("ActiveMQ.DLQ", 1, "");
    Client failing =
        client(
            "jms.clientID=quitter&jms.redeliveryPolicy.maximumRedeliveries=0",
            Session.SESSION_TRANSACTED);
    next(failing.consume(new ActiveMQQueue("ActiveMQ.DLQ")));
    failing.session.rollback();

    assertThat(evidence("ActiveMQ.DLQ", "GIVEN_UP")).contains("quitter", "1 message");
  }

  @Test
  void aConsumerThatIsMerelySlow() {
    await(
        "it is called slow",
        () -> {
          next(slowConsumer);
          slowClient.sync();
          return kinds("slow").equals(List.of("SLOW_CONSUMER"));
        });
  }

  @Test
  void aConsumerThatDoesNotAsk() throws Exception {
    assertThat(evidence("unasked", "NOT_PULLING")).contains("shy");
  }

  @Test
  void aConsumerThatDoesNotReadItsSocket() throws Exception {
    try (var relay = new Relay(broker.port())) {
      Connection frozen = connectTo(relay.url() + "?jms.clientID=frozen&jms.closeTimeout=1");
      session(frozen).createConsumer(queue);
      relay.freeze();
      Client sender = client().nonPersistent();
      for (int i = 0; i < 40; i++) {
        sender.send(queue, "x".repeat(500_000));
      }

      assertThat(evidence(name, "NOT_READING")).contains("frozen");
    }
  }

  @Test
  void noSelectorMatches() throws Exception {
    client().send(queue, "a", "size", "7");
    session().createConsumer(queue, "size = 7");

    assertThat(evidence(name, "NO_SELECTOR_MATCHES")).contains("1 of the first 1", "size = 7");
  }

  @Test
  void aBusyExclusiveConsumer() throws Exception {
    var exclusive = new ActiveMQQueue(name + "?consumer.exclusive=true");
    session("jms.clientID=sole" + ONE_AT_A_TIME).createConsumer(exclusive);
    session().createConsumer(exclusive);
    send(queue, "a", "b");

    assertThat(evidence(name, "EXCLUSIVE_BUSY")).contains("client sole", "1 other standing by");
  }

  @Test
  void aBusyGroupOwner() throws Exception {
    session("jms.clientID=owner" + ONE_AT_A_TIME).createConsumer(queue);
    fill(name, 3, ",`groupId`:`north`");
    session().createConsumer(queue);

    assertThat(evidence(name, "GROUP_BUSY")).contains("Group north belongs to client owner");
  }

  @Test
  void anOpenTransaction() throws Exception {
    assertThat(evidence("open", "OPEN_TRANSACTION")).contains("forgetful", "sent 1 to it");
  }

  @Test
  void aPreparedTransaction() throws Exception {
    send(queue, "a");
    XASession session = Branches.xaSession(broker);
    Xid xid = Branches.xid(name);
    session.getXAResource().start(xid, XAResource.TMNOFLAGS);
    next(session.createConsumer(queue));
    session.getXAResource().end(xid, XAResource.TMSUCCESS);
    session.getXAResource().prepare(xid);

    assertThat(evidence(name, "PREPARED_TRANSACTION")).contains("XID:[86,", "taken 1 message");
    assertThat(each(api.get("/transactions?search=XID").get("items"), "/prepared"))
        .containsExactly("true");
  }

  @Test
  void producersBlockedByALimit() throws Exception {
    Session session = session("jms.clientID=eager&jms.closeTimeout=1");
    MessageProducer producer = session.createProducer(new ActiveMQQueue("small"));
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    producer.send(session.createTextMessage("x".repeat(70_000)));
    producer.send(session.createTextMessage("waits"));
    await("a send waits", () -> api.get("/queues/small").get("blockedSends").asInt() == 1);

    assertThat(evidence("small", "PRODUCERS_BLOCKED"))
        .contains("memoryLimit of queue://small", "1 send of client eager");
    api.job("/queues/small/purge", "");
  }

  private List<String> kinds(String queueName) throws Exception {
    return each(api.get("/queues/" + queueName + "/why").get("causes"), "/kind");
  }

  private String evidence(String queueName, String kind) throws Exception {
    await(kind + " is found", () -> kinds(queueName).contains(kind));
    JsonNode cause =
        api.get("/queues/" + queueName + "/why")
            .get("causes")
            .valueStream()
            .filter(each -> each.get("kind").asString().equals(kind))
            .findFirst()
            .orElseThrow();
    assertThat(cause.get("remedy").asString()).isNotBlank();
    return String.join("\n", each(cause.get("evidence"), ""));
  }
}
