package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static io.heraldmq.conformance.admin.ApiClient.encoded;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Client;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Stages each fate of a message, and asks what became of it. */
class TraceTest extends AdminScenarios {
  @Override
  protected void configure() {
    broker.attributes("schedulerSupport='true'");
    broker.children(
        policies(
                """
                <policyEntry queue=">" expireMessagesPeriod="100"/>
                <policyEntry topic="lossy"><pendingMessageLimitStrategy>
                  <constantPendingMessageLimitStrategy limit="1"/>
                </pendingMessageLimitStrategy></policyEntry>
                """)
            + """
            <plugins><redeliveryPlugin><redeliveryPolicyMap><redeliveryPolicyMap>
              <redeliveryPolicyEntries>
                <redeliveryPolicy queue="patient" maximumRedeliveries="1" initialRedeliveryDelay="600000"/>
              </redeliveryPolicyEntries>
            </redeliveryPolicyMap></redeliveryPolicyMap></redeliveryPlugin></plugins>
            """);
  }

  @Test
  void aTracedMessageShowsEachStepAndWhoTookIt() throws Exception {
    api.succeed("PUT", "/traced/" + name, "");
    Client sender = client("jms.clientID=sender", Session.AUTO_ACKNOWLEDGE);
    Message message = sender.session.createTextMessage("a");
    message.setJMSCorrelationID("order " + name);
    sender.producer.send(queue, message);

    Client quitter = client("jms.clientID=quitter", Session.CLIENT_ACKNOWLEDGE);
    next(quitter.consume(queue));
    quitter.connection.close();
    Client worker =
        client(
            "jms.clientID=worker&jms.redeliveryPolicy.initialRedeliveryDelay=0",
            Session.SESSION_TRANSACTED);
    MessageConsumer consumer = worker.consume(queue);
    next(consumer);
    worker.session.rollback();
    next(consumer);
    worker.session.commit();

    JsonNode steps = trace(message.getJMSMessageID()).get("steps");
    assertThat(each(steps, "/kind"))
        .containsExactly(
            "SENT",
            "DELIVERED",
            "RETURNED",
            "DELIVERED",
            "ROLLED_BACK",
            "REDELIVERED",
            "ACKNOWLEDGED");
    assertThat(each(steps, "/clientId"))
        .containsExactly("sender", "quitter", "quitter", "worker", "worker", "worker", "worker");
    assertThat(trace("order " + name).get("steps")).isEqualTo(steps);
  }

  @Test
  void theTrailFollowsAMessageToWhereItIsRouted() throws Exception {
    api.succeed("PUT", "/traced/" + encoded("topic://VirtualTopic.>"), "");
    String consumerQueue = "Consumer.A.VirtualTopic." + name;
    api.succeed("PUT", "/queues/" + consumerQueue, "");

    String id = client().send(new ActiveMQTopic("VirtualTopic." + name), "a").getJMSMessageID();

    JsonNode trace = trace(id);
    assertThat(each(trace.get("steps"), "/kind")).containsExactlyInAnyOrder("SENT", "ROUTED");
    assertThat(each(trace.get("locations"), "/destination"))
        .containsExactly("queue://" + consumerQueue);
  }

  @Test
  void aScheduledMessageIsFoundAndItsRemovalRecorded() throws Exception {
    api.succeed("PUT", "/traced/" + name, "");
    String id = client().send(queue, "a", "AMQ_SCHEDULED_DELAY", 600_000L).getJMSMessageID();
    assertThat(trace(id).at("/locations/0/state").asString()).isEqualTo("SCHEDULED");

    api.job("/scheduled/delete", "{`ids`:[`%s`]}", id);

    awaitSteps(id, "SCHEDULED", "DELETED");
    assertThat(trace(id).get("locations")).isEmpty();
  }

  @Test
  void anUntracedMessageIsFoundWhileItWaitsAndLeavesNothingBehind() throws Exception {
    api.succeed("PUT", "/traced/" + name, "");
    api.succeed("DELETE", "/traced/" + name, "");
    Client client = client();
    String id = client.send(queue, "a").getJMSMessageID();
    assertThat(trace(id).get("summary").asString()).isEqualTo("It is waiting in " + queue + ".");

    next(client.consume(queue));
    client.sync();

    assertThat(trace(id).get("steps")).isEmpty();
    assertThat(trace(id).get("summary").asString())
        .contains("not in the broker", "Nothing is on record");
  }

  @Test
  void expiryIsAlwaysOnRecord() throws Exception {
    String kept = client().timeToLive(1).send(queue, "a").getJMSMessageID();
    String dropped = client().nonPersistent().timeToLive(1).send(queue, "b").getJMSMessageID();

    awaitSteps(kept, "EXPIRED", "DEAD_LETTERED");
    awaitSteps(dropped, "EXPIRED", "DISCARDED");
  }

  @Test
  void aDeadLetterAndItsRetryAreAlwaysOnRecord() throws Exception {
    String id = client().send(queue, "a").getJMSMessageID();
    poison(queue);
    awaitSteps(id, "DEAD_LETTERED");
    assertThat(trace(id).at("/steps/0/text").asString())
        .contains("queue://ActiveMQ.DLQ", "redelivery");

    api.job("/queues/ActiveMQ.DLQ/retry", "{`ids`:[`%s`]}", id);

    awaitSteps(id, "DEAD_LETTERED", "RETRIED");
  }

  @Test
  void theBrokersOwnRedeliveryIsAlwaysOnRecord() throws Exception {
    var patient = new ActiveMQQueue("patient");
    String id = client().send(patient, "a").getJMSMessageID();

    poison(patient);

    awaitSteps(id, "REDELIVERY_SCHEDULED");
  }

  @Test
  void whatASlowSubscriberLosesIsAlwaysOnRecord() throws Exception {
    var lossy = new ActiveMQTopic("lossy");
    session("jms.prefetchPolicy.all=1").createConsumer(lossy);
    Client sender = client().nonPersistent();
    sender.send(lossy, "delivered");
    String id = sender.send(lossy, "lost").getJMSMessageID();
    sender.send(lossy, "kept");

    awaitSteps(id, "DISCARDED");
  }

  @Test
  void aRepeatThatIsDroppedIsAlwaysOnRecord() throws Exception {
    Client sender = client();
    sender.send(queue, "a", "_AMQ_DUPL_ID", "once");

    awaitSteps(sender.send(queue, "a", "_AMQ_DUPL_ID", "once").getJMSMessageID(), "DISCARDED");
  }

  @Test
  void whatOperatorsDoIsAlwaysOnRecord() throws Exception {
    Client sender = client();
    String deleted = sender.send(queue, "a").getJMSMessageID();
    String wandering = sender.send(queue, "b").getJMSMessageID();

    api.job(at("/delete"), "{`ids`:[`%s`]}", deleted);
    api.job(at("/copy"), "{`to`:`%s.copy`}", name);
    api.job(at("/move"), "{`to`:`%s.moved`}", name);
    api.job(at(".moved/purge"), "");

    awaitSteps(deleted, "DELETED");
    awaitSteps(wandering, "COPIED", "MOVED", "PURGED");
    assertThat(trace(wandering).at("/steps/2/remoteAddress").asString()).contains("127.0.0.1");
  }

  private JsonNode trace(String id) throws Exception {
    return api.get("/trace?id=" + encoded(id));
  }

  private void awaitSteps(String id, String... kinds) throws Exception {
    await("the steps are recorded", () -> trace(id).get("steps").size() >= kinds.length);
    assertThat(each(trace(id).get("steps"), "/kind")).containsExactly(kinds);
  }
}
