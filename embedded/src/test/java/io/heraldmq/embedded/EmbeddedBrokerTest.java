package io.heraldmq.embedded;

import static io.heraldmq.embedded.Jms.WAIT_MILLIS;
import static io.heraldmq.embedded.Jms.receive;
import static io.heraldmq.embedded.Jms.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.client.BrokerEvent;
import io.heraldmq.client.HeraldConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSSecurityRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
  @TempDir Path folder;

  @Test
  void brokersWithoutNamesOrConnectorsShareNothing() {
    try (EmbeddedBroker one = EmbeddedBroker.inMemory().start();
        EmbeddedBroker other = EmbeddedBroker.inMemory().start()) {
      send(one, "orders", "first");
      send(other, "orders", "second");

      assertThat(receive(other, "orders")).isEqualTo("second");
      assertThat(one.connectorUrls()).isEmpty();
      assertThat(one.isDurable()).isFalse();
    }
  }

  @Test
  void aDurableBrokerKeepsMessagesUnderAnyNameAndHasItsFolderToItself() {
    Path awkward = folder.resolve("R&D's ${data} %TEMP%");
    try (EmbeddedBroker broker = EmbeddedBroker.durable(awkward).start()) {
      send(broker, "orders", "kept");
      assertThatIllegalStateException()
          .isThrownBy(EmbeddedBroker.durable(awkward)::start)
          .withMessageContaining("Another broker is using");
    }
    try (EmbeddedBroker broker = EmbeddedBroker.durable(awkward).name("renamed").start()) {
      assertThat(receive(broker, "orders")).isEqualTo("kept");
    }
    assertThat(awkward.resolve("herald")).isDirectory();
  }

  @Test
  void aNameBelongsToOneBrokerUntilItCloses() {
    BrokerBuilder named = EmbeddedBroker.inMemory().name("shop");
    EmbeddedBroker broker = named.start();
    assertThatIllegalStateException().isThrownBy(named::start).withMessageContaining("shop");
    send(broker, "orders", "still reachable");

    broker.close();
    broker.close();

    assertThat(broker.isRunning()).isFalse();
    assertThatThrownBy(new HeraldConnectionFactory("vm://shop")::createConnection)
        .hasMessageContaining("no embedded broker");
  }

  @Test
  void aFailoverClientFollowsANameThroughARestart() {
    BrokerBuilder named = EmbeddedBroker.durable(folder).name("restarted");
    try (JMSContext context =
        new HeraldConnectionFactory("failover:(vm://restarted)").createContext()) {
      for (String text : new String[] {"before", "after"}) {
        try (EmbeddedBroker broker = named.start()) {
          context.createProducer().send(context.createQueue("orders"), text);
          assertThat(receive(broker, "orders")).isEqualTo(text);
        }
      }
    }
  }

  @Test
  void connectorsAndPoliciesGivenInCodeApply() {
    try (EmbeddedBroker broker =
        EmbeddedBroker.inMemory()
            .connector("tcp://127.0.0.1:0?maximumConnections=5&wireFormat.cacheSize=64")
            .connector("stomp://127.0.0.1:0")
            .policy(
                DestinationPolicy.forQueues("orders.>")
                    .with("expireMessagesPeriod", 10)
                    .withDeadLetterPrefix("DLQ."))
            .start()) {
      assertThat(broker.connectorUrls()).hasSize(2).last().asString().startsWith("stomp://");
      try (JMSContext context =
          new HeraldConnectionFactory(broker.connectorUrls().get(0)).createContext()) {
        context.createProducer().setTimeToLive(1).send(context.createQueue("orders.eu"), "late");
        var letters = context.createConsumer(context.createQueue("DLQ.orders.eu"));
        assertThat(letters.receiveBody(String.class, WAIT_MILLIS)).isEqualTo("late");
      }
    }
  }

  @Test
  void clientsInTheJvmNeedALoginLikeAnyOther() {
    String users =
        """
        <plugins><simpleAuthenticationPlugin><users>
          <authenticationUser username="ada" password="secret" groups="staff"/>
        </users></simpleAuthenticationPlugin></plugins>""";
    try (EmbeddedBroker broker = EmbeddedBroker.inMemory().xml(users).start();
        JMSContext ada = broker.connectionFactory().createContext("ada", "secret")) {
      ada.createProducer().send(ada.createQueue("orders"), "allowed");

      assertThatThrownBy(() -> send(broker, "orders", "anonymous"))
          .isInstanceOf(JMSSecurityRuntimeException.class);
      assertThatIllegalStateException()
          .isThrownBy(() -> broker.onEvent(BrokerEvent.class, event -> {}));
    }
  }

  @Test
  void mistakesInCodeAreNamedTogether() {
    BrokerBuilder builder =
        EmbeddedBroker.inMemory()
            .policy(DestinationPolicy.forQueues(">").with("queuePrefech", 1))
            .set("sendOnceWindow", "many");

    assertThatIllegalArgumentException()
        .isThrownBy(builder::start)
        .withMessageContainingAll("did you mean queuePrefetch?", "sendOnceWindow");
    assertThatIllegalArgumentException().isThrownBy(() -> builder.set("persistent", true));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.name("two words"));
  }

  @Test
  void xmlWithoutConnectorsOpensNoFixedPort() throws IOException {
    String xml = "\uFEFF<broker brokerName='from-xml' persistent='false'/>";
    Path file = Files.writeString(folder.resolve("activemq.xml"), xml);

    try (EmbeddedBroker broker = EmbeddedBroker.startFromXml(file)) {
      assertThat(broker.url()).isEqualTo("vm://from-xml");
      assertThat(broker.connectorUrls()).isEmpty();
    }
    try (EmbeddedBroker broker =
        EmbeddedBroker.startFromXml(new ByteArrayInputStream(xml.getBytes(UTF_8)))) {
      send(broker, "orders", "hello");
      assertThat(receive(broker, "orders")).isEqualTo("hello");
    }
  }

  @Test
  void aMistakeInAFileIsNamedWithItsLine() throws IOException {
    Path file = Files.writeString(folder.resolve("activemq.xml"), "<broker\n persistant='no'/>");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> EmbeddedBroker.startFromXml(file))
        .withMessageContainingAll("activemq.xml:2", "did you mean persistent?");
  }

  @Test
  void aKahaDbLeftBehindDoesNotStopABrokerThatKeepsNothing() throws IOException {
    Files.createFile(folder.resolve("db.data"));
    String xml = "<broker persistent='false' dataDirectory='" + folder + "'/>";

    try (EmbeddedBroker broker =
        EmbeddedBroker.startFromXml(new ByteArrayInputStream(xml.getBytes(UTF_8)))) {
      assertThat(broker.isRunning()).isTrue();
    }
  }
}
