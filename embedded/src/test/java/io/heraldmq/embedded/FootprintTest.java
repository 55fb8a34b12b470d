package io.heraldmq.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import io.heraldmq.client.BrokerEvent;
import jakarta.jms.JMSContext;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FootprintTest {
  @Test
  void noThreadOutlastsABrokerOrAFailedStart(@TempDir Path folder) throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Path file =
        Files.writeString(
            folder.resolve("activemq.xml"),
            """
            <broker dataDirectory="%s">
              <plugins><simpleAuthenticationPlugin anonymousAccessAllowed="true"><users>
                <authenticationUser username="ada" password="secret" groups="staff"/>
              </users></simpleAuthenticationPlugin></plugins>
              <transportConnectors><transportConnector uri="tcp://127.0.0.1:0"/></transportConnectors>
            </broker>"""
                .formatted(folder));

    try (EmbeddedBroker broker = EmbeddedBroker.startFromXml(file);
        JMSContext context = broker.connectionFactory().createContext("ada", "secret")) {
      broker.onEvent(BrokerEvent.class, event -> {});
      context.createProducer().send(context.createQueue("orders"), "hello");
      assertThatIllegalStateException()
          .isThrownBy(EmbeddedBroker.inMemory().connector(broker.connectorUrls().get(0))::start)
          .withMessageContaining("Cannot listen");
    }

    // Netty's would end by itself a second later, so waiting first would hide it.
    assertThat(namesOfThreadsOtherThan(Set.of())).noneMatch(name -> name.startsWith("globalEvent"));
    await()
        .pollInSameThread()
        .atMost(Duration.ofMillis(Jms.WAIT_MILLIS))
        .untilAsserted(() -> assertThat(namesOfThreadsOtherThan(before)).isEmpty());
  }

  @Test
  void embeddingBringsNoClusterConsoleOrLogger() {
    assertThat(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .anyMatch(entry -> entry.contains("netty-buffer"))
        .noneMatch(entry -> entry.matches(".*(ratis-|logback-|micrometer-|activemq-)[^/]*jar"));
    assertThat(getClass().getResource("/io/heraldmq/admin/Admin.class")).isNull();
  }

  @Test
  void publicMethodsShowNoInternalType() {
    assertThat(
            Stream.of(EmbeddedBroker.class, BrokerBuilder.class, DestinationPolicy.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .map(Method::toGenericString))
        .isNotEmpty()
        .noneMatch(method -> method.matches(".*io\\.(netty|heraldmq\\.(?!embedded|client)).*"));
  }

  private static List<String> namesOfThreadsOtherThan(Set<Thread> known) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !known.contains(thread))
        .map(Thread::getName)
        .toList();
  }
}
