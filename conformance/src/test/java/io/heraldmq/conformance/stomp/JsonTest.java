package io.heraldmq.conformance.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.heraldmq.conformance.harness.Broker;
import jakarta.jms.MapMessage;
import jakarta.jms.Session;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

// Classic writes JSON only with libraries that it does not depend on.
@Tag("classic-fails")
class JsonTest extends StompScenarios {
  @Test
  void anAdvisoryArrivesAsJsonNamedAfterItsCommand() throws Exception {
    StompClient watcher = subscriber("/topic/ActiveMQ.Advisory.Consumer.Queue." + name);
    Session session = session();
    var consumer = session.createConsumer(session.createQueue(name), "size > 1");

    Frame started = watcher.message();
    assertEquals("Advisory", started.header("type"));
    assertEquals("jms-advisory-json", started.header("transformation"));
    assertEquals("1", started.header("consumerCount"));
    assertThat(started.text())
        .startsWith("{\"ConsumerInfo\":{")
        .contains("\"selector\":\"size > 1\"", "\"prefetchSize\":1000,");

    consumer.close();
    Frame stopped = watcher.message();
    assertEquals("0", stopped.header("consumerCount"));
    assertThat(stopped.text()).startsWith("{\"RemoveInfo\":{\"objectId\":");
  }

  @Test
  @Tag("classic-fails")
  void aBridgeAdvisoryArrivesAsJson() throws Exception {
    StompClient watcher = subscriber("/topic/ActiveMQ.Advisory.NetworkBridge");
    String bridge =
        "<networkConnectors><networkConnector duplex='true' uri='static:(%s)'/></networkConnectors>";
    try (Broker other = new Broker().name("other").children(bridge.formatted(broker.url()))) {
      other.start();
      assertThat(watcher.message().text())
          .startsWith("{\"BrokerInfo\":")
          .contains("\"brokerName\":\"other\"");
    }
  }

  @Test
  @Tag("classic-fails")
  void aDamagedMapDocumentNeverCostsTheConnection() throws Exception {
    Map<String, String> documents =
        Map.of(
            "jms-map-xml",
                "<?xml version='1.0' encoding='UTF-8'?><map xmlns:a='b'><entry a:c='&#65;'><string>é&amp;</string><!--x--><int><![CDATA[1]]></int></entry></map>",
            "jms-map-json",
                "{\"map\":{\"entry\":[{\"string\":\"é\\u0041\",\"list\":{\"double\":[1e3,null]}}]}}");
    var random = new Random(1);
    StompClient client = connect();
    for (String form : List.of("jms-map-xml", "jms-map-json")) {
      for (int i = 0; i < 1_000; i++) {
        byte[] body = documents.get(form).getBytes(UTF_8);
        body[random.nextInt(body.length)] = (byte) random.nextInt();
        body = Arrays.copyOf(body, i % 2 == 0 ? body.length : random.nextInt(body.length));
        client.write(
            "SEND",
            body,
            "destination:" + topic(),
            "transformation:" + form,
            "content-length:" + body.length);
      }
    }
    client.disconnect();
  }

  @Test
  void aMapMessageTravelsAsJsonInBothDirections() throws Exception {
    StompClient client = subscriber(queue(), "transformation:jms-map-json");
    Session session = session();
    MapMessage sent = session.createMapMessage();
    sent.setString("city", "Oslo");
    session.createProducer(session.createQueue(name)).send(sent);
    Frame frame = client.message();
    assertEquals("jms-map-json", frame.header("transformation"));
    assertEquals("{\"map\":{\"entry\":{\"string\":[\"city\",\"Oslo\"]}}}", frame.text());

    client.send(queue() + ".back", frame.text(), "transformation:jms-map-json");
    var received = session.createConsumer(session.createQueue(name + ".back")).receive(20_000);
    assertEquals("Oslo", assertInstanceOf(MapMessage.class, received).getString("city"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"jms-map-json", "jms-map-xml"})
  void everyTypeOfValueComesBackAsItWas(String transformation) throws Exception {
    Map<String, Object> values =
        Map.of(
            "text",
            " <\"&'\r\n日本 ",
            "digits",
            "007",
            "int",
            1,
            "long",
            Long.MIN_VALUE,
            "short",
            (short) 3,
            "byte",
            (byte) -4,
            "double",
            1e-300,
            "float",
            Float.NaN,
            "flag",
            true,
            "char",
            'c');
    Session session = session();
    MapMessage sent = session.createMapMessage();
    for (var value : values.entrySet()) {
      sent.setObject(value.getKey(), value.getValue());
    }
    sent.setBytes("bytes", new byte[] {0, -1});
    session.createProducer(session.createQueue(name)).send(sent);

    StompClient client = subscriber(queue(), "transformation:" + transformation);
    client.send(queue() + ".back", client.message().text(), "transformation:" + transformation);

    var received = (MapMessage) next(session.createConsumer(session.createQueue(name + ".back")));
    for (var value : values.entrySet()) {
      assertEquals(value.getValue(), received.getObject(value.getKey()));
    }
    assertArrayEquals(new byte[] {0, -1}, received.getBytes("bytes"));
  }

  @Test
  void aBodyThatCannotBeTransformedArrivesAsItWasSentWithTheReason() throws Exception {
    String[][] cases = {
      {"jms-map-json", "{\"map\":", "end-of-input"},
      {"jms-map-json", "{\"map\":" + "[".repeat(100_000), "64 deep"},
      {
        "jms-map-json",
        "{\"map\":{\"entry\":{\"string\":\"k\",\"java.net.URL\":\"v\"}}}",
        "cannot hold"
      },
      {"jms-map-xml", "<map>".repeat(100_000), "64 deep"},
      {"jms-map-xml", "<map>&undeclared;</map>", "undeclared"},
      {"jms-map-xml", "<!DOCTYPE map [<!ENTITY e 'x'>]><map>&e;</map>", "DTD"},
      {"jms-object-xml", "<java.lang.ProcessBuilder/>", "no Java objects"},
    };
    StompClient client = subscriber(queue());
    for (String[] sent : cases) {
      client.send(queue(), sent[1], "transformation:" + sent[0]);
      Frame frame = client.message();
      assertEquals(sent[1], frame.text());
      assertThat(frame.header("transformation-error")).contains(sent[2]);
    }
  }

  @Test
  void aConnectionAdvisoryNamesTheClientAndNeverItsPassword() throws Exception {
    StompClient watcher =
        subscriber("/topic/ActiveMQ.Advisory.Connection", "selector:clientId = '" + name + "'");
    connect("client-id:" + name, "login:ann", "passcode:secret");

    Frame opened = watcher.message();
    assertThat(opened.text()).contains("\"ConnectionInfo\"", "\"userName\":\"ann\"");
    assertThat(opened.toString()).doesNotContain("secret");
  }
}
