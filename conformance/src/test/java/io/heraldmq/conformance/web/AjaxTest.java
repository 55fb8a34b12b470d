package io.heraldmq.conformance.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class AjaxTest {
  private static WebBroker broker;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    broker = new WebBroker(folder, "persistent='false'", "");
  }

  @AfterAll
  static void stop() throws Exception {
    broker.close();
  }

  @Test
  void waitingPollGetsTheMessageOfLaterListenerAsText() throws Exception {
    var poll = broker.begin("GET", "/amq?clientId=a", "");
    broker.postForm("/amq?clientId=a", "destination=topic://chat&message=it's&type=listen");
    broker.post("/api/message/chat", "</response><b>&\r\n");
    assertThat(parse(poll.join().body())).containsExactly("it's topic://chat </response><b>&\r\n");
  }

  @Test
  void aResponseUnpacksOneCompressedMessageAtMost() throws Exception {
    var session =
        broker.session(
            new ActiveMQConnectionFactory(broker.connector(0) + "?jms.useCompression=true"));
    var producer = session.createProducer(session.createQueue("packed"));
    producer.send(session.createTextMessage("a"));
    producer.send(session.createTextMessage("b"));
    broker.postForm("/amq?clientId=z", "destination=queue://packed&message=p&type=listen");
    assertThat(poll("z")).containsExactly("p queue://packed a");
    assertThat(poll("z")).containsExactly("p queue://packed b");
  }

  @Test
  void backlogComesInOrderAndAtMostAHundredAtOnce() throws Exception {
    String sends =
        IntStream.range(1, 130)
            .mapToObj(i -> "&d%d=queue://jobs&m%d=%d&t%d=send".formatted(i, i, i, i))
            .collect(joining());
    broker.postForm("/amq?clientId=b", "destination=queue://jobs&message=j&type=listen" + sends);
    List<String> got = new ArrayList<>();
    while (got.size() < 129) {
      List<String> batch = poll("b");
      assertThat(batch).hasSizeBetween(1, 100);
      got.addAll(batch);
    }
    assertThat(got)
        .isEqualTo(IntStream.range(1, 130).mapToObj(i -> "j queue://jobs " + i).toList());
    assertThat(poll("b")).isEmpty();
  }

  @Test
  void unlistenEndsOnlyThatListener() throws Exception {
    broker.postForm("/amq?clientId=c", "destination=x&message=1&type=listen&d1=y&m1=2&t1=listen");
    broker.postForm("/amq?clientId=c", "destination=x&message=1&type=unlisten");
    broker.postForm("/amq", "destination=x&message=no&type=send&d1=y&m1=yes&t1=send");
    assertThat(poll("c")).containsExactly("2 topic://y yes");
  }

  @Test
  void formWithBadCommandDoesNothing() {
    String form = "destination=queue://none&message=m&type=send&d1=x&m1=m&t1=shout";
    assertThat(broker.postForm("/amq", form).statusCode()).isEqualTo(400);
    assertThat(broker.get("/api/message/none?type=queue&readTimeout=0").statusCode())
        .isEqualTo(204);
  }

  @Test
  void clientThatResumesHearsThatItsSessionIsGone() {
    assertThat(broker.get("/amq?clientId=gone&resume=true").statusCode()).isEqualTo(410);
  }

  @Test
  void abandonedSessionsMakeWayForNewOnesButNotAtTheCostOfLiveOnes() throws Exception {
    broker.postForm("/amq?clientId=live", "destination=kept&message=k&type=listen");
    poll("live");
    URI url = URI.create(broker.port.url());
    String request =
        "POST /amq?clientId=crowd%d&destination=crowd&type=listen HTTP/1.1\r\nHost: localhost\r\n%s\r\n";
    for (int first = 0; first < 2_000; first += 100) {
      // Pipelined, which the JDK's client cannot do.
      try (var socket = new Socket(url.getHost(), url.getPort())) {
        for (int i = 0; i < 100; i++) {
          String last = i == 99 ? "Connection: close\r\n" : "";
          socket.getOutputStream().write(request.formatted(first + i, last).getBytes(UTF_8));
        }
        assertThat(socket.getInputStream().readAllBytes()).asString(UTF_8).doesNotContain(" 503 ");
      }
    }
    assertThat(broker.get("/amq?clientId=crowd0&resume=true").statusCode()).isEqualTo(410);
    broker.post("/api/message/kept", "still");
    assertThat(poll("live")).containsExactly("k topic://kept still");
  }

  @Test
  void browserClientIsServed() {
    assertThat(broker.get("/amq/client.js").body()).contains("export class AjaxClient");
  }

  private static List<String> poll(String clientId) throws Exception {
    return parse(broker.get("/amq?timeout=0&clientId=" + clientId).body());
  }

  private static List<String> parse(String xml) throws Exception {
    NodeList responses =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(xml)))
            .getElementsByTagName("response");
    return IntStream.range(0, responses.getLength())
        .mapToObj(i -> (Element) responses.item(i))
        .map(
            each ->
                String.join(
                    " ",
                    each.getAttribute("id"),
                    each.getAttribute("destination"),
                    each.getTextContent()))
        .toList();
  }
}
