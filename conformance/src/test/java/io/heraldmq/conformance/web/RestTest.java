package io.heraldmq.conformance.web;

import static io.heraldmq.conformance.web.WebBroker.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.HttpUrlFile;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestTest {
  private static WebBroker broker;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    broker =
        new WebBroker(
            folder,
            "",
            """
            <destinationPolicy><policyMap><policyEntries>
              <policyEntry queue="rest.full" memoryLimit="10 kb" advisoryWhenFull="true">
                <pendingQueuePolicy><vmQueueCursor/></pendingQueuePolicy>
              </policyEntry>
            </policyEntries></policyMap></destinationPolicy>""");
  }

  @AfterAll
  static void stop() throws Exception {
    broker.close();
  }

  @Test
  void dataFolderNamesTheHttpPort() throws Exception {
    assertThat(new HttpUrlFile(broker.config.storeFolder()).read()).contains(broker.port.url());
  }

  @Test
  void propertiesTooLargeForAResponseHeadDoNotCostTheMessage() {
    broker.postForm("/api/message/wordy?type=queue", "body=kept&note=" + "x".repeat(500_000));
    var response = broker.get("/api/message/wordy?type=queue");
    assertThat(response.body()).isEqualTo("kept");
    assertThat(response.headers().map())
        .containsKey("transformation-error")
        .doesNotContainKey("note");
  }

  @Test
  void postArrivesAsPersistentTextWithItsParameters() throws Exception {
    HttpResponse<String> sent =
        broker.postForm(
            "/api/message/rest/in?type=queue&JMSCorrelationID=c1&JMSTimeToLive=600000",
            "body=gr%C3%BC%C3%9F+dich&colour=red&JMSReplyTo=answers");
    assertThat(sent.body()).isEqualTo("Message sent");

    Session session = broker.session();
    var got =
        (TextMessage)
            session.createConsumer(session.createQueue("rest.in")).receive(PATIENCE_MILLIS);
    assertThat(got.getText()).isEqualTo("grüß dich");
    assertThat(sent.headers().firstValue("messageID")).contains(got.getJMSMessageID());
    assertThat(got.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
    assertThat(got.getJMSPriority()).isEqualTo(4);
    assertThat(got.getJMSCorrelationID()).isEqualTo("c1");
    assertThat(got.getJMSReplyTo()).isEqualTo(session.createQueue("answers"));
    assertThat(got.getJMSExpiration() - got.getJMSTimestamp()).isEqualTo(600_000);
    assertThat(got.getStringProperty("colour")).isEqualTo("red");
    assertThat(got.propertyExists("type")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&clientId=worker", "&clientId=worker&oneShot=true"})
  void eachGetTakesOneMessageInOrderWithoutWaiting(String client) {
    String path = "/api/message?destination=queue://rest.order" + client.length();
    List<String> texts = List.of("{\"off\":\"50%\"}", "a=b&c", "");
    texts.forEach(text -> broker.postForm(path, text));
    for (String text : texts) {
      HttpResponse<String> got = broker.get(path + "&readTimeout=0" + client);
      assertThat(got.statusCode()).isEqualTo(200);
      assertThat(got.body()).isEqualTo(text);
    }
    assertThat(broker.get(path + "&readTimeout=0" + client).statusCode()).isEqualTo(204);
  }

  @Test
  void parallelPollsOfOneClientShareTheMessages() {
    String path = "/api/message/rest.shared?type=queue";
    var polls =
        IntStream.range(0, 8).mapToObj(i -> broker.begin("GET", path + "&clientId=p", "")).toList();
    List<String> texts = IntStream.range(0, 8).mapToObj(i -> "m" + i).toList();
    texts.forEach(text -> broker.post(path, text));
    assertThat(polls.stream().map(poll -> poll.join().body()))
        .containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void idleConsumerKeepsNothingFromOthers() {
    String path = "/api/message/rest.idle?type=queue";
    List.of("1", "2", "3").forEach(text -> broker.post(path, text));
    assertThat(broker.get(path + "&clientId=leaves").body()).isEqualTo("1");
    assertThat(broker.get(path).body()).isEqualTo("2");
    assertThat(broker.begin("DELETE", path, "").join().body()).isEqualTo("3");
  }

  @Test
  void topicConsumerLivesOnByItsCookieUntilItUnsubscribes() {
    String path = "/api/message/rest.news?readTimeout=0";
    String cookie =
        broker.get(path).headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
    broker.post(path, "kept");
    assertThat(broker.get(path, "Cookie", cookie).body()).isEqualTo("kept");

    broker.post(path, "dropped");
    broker.post(path + "&action=unsubscribe", "", "Cookie", cookie);
    assertThat(broker.get(path, "Cookie", cookie).statusCode()).isEqualTo(204);
  }

  @Test
  void sendToFullQueueWaitsForSpaceAndHoldsUpNoOther() throws Exception {
    Session session = broker.session();
    MessageConsumer full =
        session.createConsumer(session.createTopic("ActiveMQ.Advisory.FULL.Queue.rest.full"));
    String path = "/api/message/rest.full?type=queue&JMSDeliveryMode=non-persistent";
    broker.post(path, "x".repeat(20_000));
    var waiting = broker.begin("POST", path, "second");
    assertThat(full.receive(PATIENCE_MILLIS)).isNotNull();
    assertThat(broker.post("/api/message/rest.roomy?type=queue", "x").statusCode()).isEqualTo(200);
    assertThat(waiting).isNotDone();

    broker.get(path);
    assertThat(waiting.join().statusCode()).isEqualTo(200);
    assertThat(broker.get(path).body()).isEqualTo("second");
  }

  @Test
  void selectorFilters() {
    String path = "/api/message/rest.picked?type=queue";
    broker.post(path + "&colour=red", "red");
    broker.post(path + "&colour=blue", "blue");
    assertThat(broker.get(path, "selector", "colour = 'blue'").body()).isEqualTo("blue");
    assertThat(broker.get(path, "selector", "colour =").statusCode()).isEqualTo(400);
  }

  @Test
  void propertiesAndBodiesStayText() throws Exception {
    Session session = broker.session();
    Message message = session.createTextMessage("<script>alert(1)</script>");
    message.setStringProperty("note", " é\r\nSet-Cookie: a=b");
    message.setStringProperty("Content-Type", "text/html");
    message.setStringProperty("Refresh", "0");
    message.setIntProperty("count", 7);
    session.createProducer(session.createQueue("rest.text")).send(message);

    var headers = broker.get("/api/message/rest.text?type=queue").headers().map();
    assertThat(headers)
        .containsEntry("id", List.of(message.getJMSMessageID()))
        .containsEntry("destination", List.of("queue://rest.text"))
        .containsEntry("count", List.of("7"))
        .containsEntry("note", List.of("%20%C3%A9%0D%0ASet-Cookie: a=b"))
        .containsEntry("content-type", List.of("text/plain; charset=utf-8"))
        .containsEntry("property-content-type", List.of("text/html"))
        .doesNotContainKeys("set-cookie", "refresh");
  }

  @Test
  void mapsAndAdvisoriesArriveAsJson() throws Exception {
    String advisories = "/api/message/ActiveMQ.Advisory.Producer.Queue.rest.map?clientId=watch";
    broker.get(advisories + "&readTimeout=0");
    Session session = broker.session();
    MapMessage map = session.createMapMessage();
    map.setString("k", "v");
    session.createProducer(session.createQueue("rest.map")).send(map);
    assertThat(broker.get("/api/message/rest.map?type=queue").body()).contains("[\"k\",\"v\"]");
    assertThat(broker.get(advisories).body()).startsWith("{\"ProducerInfo\"");
  }

  @Test
  void messageWhoseResponseWasCutOffIsDeliveredAgain() throws Exception {
    Session session = broker.session();
    BytesMessage large = session.createBytesMessage();
    // More than the sockets' buffers can take.
    large.writeBytes(new byte[12 << 20]);
    session.createProducer(session.createQueue("rest.cut")).send(large);
    URI url = URI.create(broker.port.url());
    try (var socket = new Socket()) {
      socket.setReceiveBufferSize(4_096);
      socket.setSoTimeout((int) PATIENCE_MILLIS);
      socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
      String request = "GET /api/message/rest.cut?type=queue&clientId=c HTTP/1.1\r\n";
      socket.getOutputStream().write((request + "Host: localhost\r\n\r\n").getBytes(UTF_8));
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("200");
    }
    MessageConsumer consumer = session.createConsumer(session.createQueue("rest.cut"));
    assertThat(consumer.receive(PATIENCE_MILLIS).getJMSRedelivered()).isTrue();
  }

  @Test
  void pageOnAnotherOriginCanNeitherSendNorConsume() {
    String path = "/api/message/rest.guarded?type=queue&readTimeout=0";
    broker.post(path, "mine");
    assertThat(broker.post(path, "theirs", "Origin", "https://other.test").statusCode())
        .isEqualTo(403);
    assertThat(broker.get(path, "Sec-Fetch-Site", "cross-site").statusCode()).isEqualTo(403);
    assertThat(broker.begin("HEAD", path, "").join().statusCode()).isEqualTo(405);
    assertThat(broker.get(path).body()).isEqualTo("mine");
    assertThat(broker.get(path).statusCode()).isEqualTo(204);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "?type=queue",
        "/a?type=list",
        "/a?JMSPriority=10",
        "/a?JMSTimeToLive=soon",
        "/a?JMSDeliveryMode=maybe",
        "/a?JMSReplyTo="
      })
  void badParameterIsRefused(String rest) {
    assertThat(broker.post("/api/message" + rest, "text").statusCode()).isEqualTo(400);
  }
}
