package io.heraldmq.conformance.advisory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Session;
import java.util.List;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names from tutorials work, and the log explains a name that stays silent. */
@Tag("classic-fails")
class NamesTest extends AdvisoryScenarios {
  @Override
  protected void configure() {
    broker
        .inOwnJvm()
        .children(
            policies(
                    """
                <policyEntry queue="tutorial.>" sendAdvisoryIfNoConsumers="true"
                    expireMessagesPeriod="100" advisdoryForFastProducers="true"
                    advisoryWhenFull="true" memoryLimit="1kb">
                  <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
                </policyEntry>
                """)
                + "<systemUsage><systemUsage sendFailIfNoSpace=\"true\"/></systemUsage>");
  }

  @ParameterizedTest
  @CsvSource({
    "Consumer.Queue..>, Consumer",
    "Consumer.Queue., Consumer",
    "Consumer.Queue, Consumer",
    "Consumer, Consumer",
    "Producer, Producer",
    "FULL, FULL",
    "FastProducer.Queue, FastProducer",
    "MessageExpired, Expired",
    "MessageExpired.Queue.%s, Expired",
    "NoConsumers.%s, NoConsumer"
  })
  void aTutorialsNameMeansWhatItsReaderThinks(String written, String real) throws Exception {
    String queueName = "tutorial." + name;
    var tutorial = new ActiveMQQueue(queueName);
    var subscribed = advisoryTopic(written.replace("%s", queueName));
    var watcher =
        new Watcher(
            client("jms.clientID=" + name)
                .consume(subscribed, "eventDestination = 'queue://" + queueName + "'"));
    var client = client(Session.SESSION_TRANSACTED).nonPersistent();
    client.churn(tutorial, 1);
    client.send(tutorial, "x".repeat(2_000));
    client.timeToLive(1).send(tutorial, "fleeting");
    client.session.commit();
    assertThatThrownBy(() -> client.send(tutorial, "too much")).hasMessageContaining("is full");
    client.consume(tutorial, "false");

    assertDestination(
        advisoryTopic(real + ".Queue." + queueName), watcher.next().getJMSDestination());
    assertThat(logOf(name)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "topic://ActiveMQ.Advisory.Connections, Connection",
    "topic://ActiveMQ.Advisory.Queue.orders, Queue",
    "topic://ActiveMQ.Advisory.MessageDLQ.Queue.orders, MessageDLQd.Queue.orders",
    "topic://ActiveMQ.Advisory.Consumer.topic.prices, Consumer.Topic.prices",
    "topic://ActiveMQ.Advisory.Consumer.myQueue, Consumer.Queue.myQueue",
    "topic://activemq.advisory.connection, Connection",
    "topic://ActiveMQ.Advisory, >",
    "queue://ActiveMQ.Advisory.Connection, Connection"
  })
  void aNameThatCanNeverFireIsLoggedWithTheNearestRealOne(String written, String real)
      throws Exception {
    client("jms.clientID=" + name).consume(ActiveMQQueue.createDestination(written, (byte) 0));

    await("the log names the client", () -> !logOf(name).isEmpty());
    assertThat(logOf(name))
        .singleElement()
        .asString()
        .contains("WARN", written + ",")
        .endsWith("ActiveMQ.Advisory." + real);
  }

  @Test
  void aNameWhoseSwitchIsOffIsLoggedWithTheSwitch() throws Exception {
    var client = client("jms.clientID=" + name);
    client.consume(advisoryTopic("Connection"));
    client.consume(advisoryTopic("MessageConsumed.>"));
    client.consume(advisoryTopic("NoConsumer.Queue.tutorial.orders"));
    client.consume(advisoryTopic("MessageConsumed.Queue.orders"));

    await("the log names the client", () -> !logOf(name).isEmpty());
    assertThat(logOf(name))
        .singleElement()
        .asString()
        .endsWith("advisoryForConsumed=\"true\" in the policyEntry of queue://orders");
  }

  private List<String> logOf(String clientId) throws Exception {
    return broker.log().lines().filter(line -> line.contains("Client " + clientId)).toList();
  }
}
