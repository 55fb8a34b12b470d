package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.config.tree.Verdict;
import org.junit.jupiter.api.Test;

class HttpSettingsTest extends ConfigFixture {
  @Test
  void withoutFileAllButXmppListenOnLoopbackAndOnlyOpenWireMust() {
    assertThat(reader().withoutFile().config().orElseThrow().connectors())
        .map(
            each ->
                "%s://%s:%d %b".formatted(each.scheme(), each.host(), each.port(), each.optional()))
        .containsExactly(
            "tcp://127.0.0.1:61616 false",
            "stomp://127.0.0.1:61613 true",
            "mqtt://127.0.0.1:1883 true",
            "amqp://127.0.0.1:5672 true",
            "ws://127.0.0.1:61614 true");
  }

  @Test
  void originsAreKeptAsBrowsersWriteThem() {
    assertThat(
            config("<broker allowedOrigins='HTTP://A.test:80/, https://b.test:80'/>")
                .http()
                .sites()
                .origins())
        .containsExactlyInAnyOrder("http://a.test", "https://b.test:80");
  }

  @Test
  void entryThatCouldNeverMatchStopsTheStart() {
    assertThat(onlyError("<broker allowedOrigins='a.test'/>")).contains("https://");
    assertThat(onlyError("<broker allowedHosts='a.test:8161'/>")).contains("no port");
    assertThat(onlyError(connector("auto://h:1?auto.protocols=smtp"))).contains("default, stomp");
  }

  @Test
  void autoHonoursTheOptionsOfEachOfItsProtocols() {
    String options =
        "wireFormat.maxInactivityDuration=0&amp;transport.defaultHeartBeat=5,5"
            + "&amp;wireFormat.maxFrameSize=9000&amp;wireFormat.amqp.maxFrameSize=8000";
    ConfigReport report = read(connector("auto://h:1?" + options));
    assertThat(report.findings()).allMatch(finding -> finding.verdict() == Verdict.HONOURED);
  }
}
