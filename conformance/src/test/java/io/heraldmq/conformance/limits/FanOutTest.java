package io.heraldmq.conformance.limits;

import static io.heraldmq.conformance.limits.Speech.field;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.WebStomp;
import io.heraldmq.conformance.security.Certificates;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import javax.net.SocketFactory;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.openwire.OpenWireFormat;
import org.junit.jupiter.api.Test;

/**
 * One large message goes to subscribers that do not read yet. A copy for each would take more than
 * twice the direct memory. The last to subscribe reads first, while the others still stall.
 */
class FanOutTest extends CappedHeapScenarios {
  private static final int SUBSCRIBERS = 30;

  private interface Subscriber {
    void expectTheBody() throws Exception;
  }

  private interface Subscribing {
    Subscriber subscribe() throws Exception;
  }

  private final byte[] body = new byte[5_000_000];
  private final Certificates certificates = new Certificates(broker.home());

  @Override
  protected void configure() {
    super.configure();
    certificates.generate("broker");
    broker
        .alsoServe("stomp+ssl")
        .alsoServe("wss")
        // Only the full compiler makes TLS quick.
        .inOwnJvm("-Xmx" + HEAP_BYTES, "-XX:TieredStopAtLevel=4")
        .children(
            "<sslContext><sslContext keyStore='broker.p12' keyStorePassword='%s'/></sslContext>"
                .formatted(Certificates.PASSWORD));
  }

  @Test
  void overStomp() throws Exception {
    fanOut(() -> stomp(open("stomp")));
  }

  @Test
  void aMessageThatWaitsForManySocketsLeavesRoomForOtherClients() throws Exception {
    for (int i = 0; i < SUBSCRIBERS; i++) {
      stomp(open("stomp"));
    }
    Line sender = Speech.stomp(open("stomp"));
    // The first fills each socket, so a later one waits in the engine.
    for (int i = 0; i < 3; i++) {
      send(sender, "/topic/fan");
    }

    for (int i = 0; i < 100; i++) {
      assertThat(open("stomp").write("CONNECT\n\n\0").readUntil("\0")).startsWith("CONNECTED");
    }
  }

  @Test
  void overTls() throws Exception {
    SocketFactory tls = certificates.anonymousContext().getSocketFactory();
    List<Line> secured = new ArrayList<>();
    try {
      fanOut(
          () -> {
            secured.add(0, new Line(tls.createSocket("127.0.0.1", broker.port("stomp+ssl"))));
            return stomp(secured.get(0));
          });
    } finally {
      for (Line line : secured) {
        line.close();
      }
    }
  }

  @Test
  void overSecureWebSocket() throws Exception {
    List<WebStomp> clients = new ArrayList<>();
    HttpClient http = HttpClient.newBuilder().sslContext(certificates.anonymousContext()).build();
    try {
      fanOut(
          () -> {
            var client = new WebStomp(http, "wss://127.0.0.1:" + broker.port("wss"));
            clients.add(client);
            client.subscribe("/topic/fan");
            return () -> client.expect(body);
          });
    } finally {
      clients.forEach(WebStomp::close);
    }
  }

  @Test
  void aBacklogLargerThanDirectMemoryGoesOverTlsAsItIsRead() throws Exception {
    int count = 30;
    Line sender = Speech.stomp(open("stomp"));
    for (int i = 0; i < count; i++) {
      body[0] = (byte) i;
      send(sender, "/queue/backlog");
    }

    SocketFactory tls = certificates.anonymousContext().getSocketFactory();
    try (var line = new Line(tls.createSocket("127.0.0.1", broker.port("stomp+ssl")))) {
      Speech.stomp(line).write("SUBSCRIBE\ndestination:/queue/backlog\nid:1\n\n\0");
      for (int i = 0; i < count; i++) {
        body[0] = (byte) i;
        assertThat(line.readUntil("\n\n")).contains("MESSAGE");
        var received = new byte[body.length];
        for (int at = 0; at < body.length; at += 250_000) {
          line.in().readFully(received, at, 250_000);
          // The broker answers once it has filled the socket again, so this reader is the slower.
          sender.write("SEND\ndestination:/topic/none\nreceipt:r\n\n\0").readUntil("\0");
        }
        assertIsTheBody(received);
      }
    }
  }

  @Test
  void overMqtt() throws Exception {
    fanOut(
        () -> {
          Line line = Speech.mqtt(open("mqtt"));
          line.write(Speech.mqttPacket(0x82, "\0\1\0" + field("fan") + "\0"));
          assertThat(Speech.mqttAnswer(line)).startsWith("90");
          return () -> {
            assertThat(line.in().readUnsignedByte()).isEqualTo(0x30);
            int size = 0;
            for (int shift = 0; shift < 28; shift += 7) {
              size |= (line.in().readUnsignedByte() & 0x7F) << shift;
            }
            line.in().skipNBytes(size - body.length);
            assertIsTheBody(line.in().readNBytes(body.length));
          };
        });
  }

  @Test
  void overOpenWire() throws Exception {
    fanOut(
        () -> {
          Line line = open("tcp");
          var id = new ConnectionId("ID:" + UUID.randomUUID());
          OpenWireFormat format = Speech.openWire(line, id);
          var consumer = new ConsumerInfo(new ConsumerId(new SessionId(id, -1), 1));
          consumer.setDestination(new ActiveMQTopic("fan"));
          consumer.setPrefetchSize(10);
          consumer.setResponseRequired(true);
          line.write(Speech.frame(format, consumer));
          assertThat(Speech.response(line, format).isException()).isFalse();
          return () -> {
            Object next = format.unmarshal(line.in());
            var dispatch =
                (MessageDispatch)
                    (next instanceof MessageDispatch ? next : format.unmarshal(line.in()));
            assertIsTheBody(dispatch.getMessage().getContent().getData());
          };
        });
  }

  private Subscriber stomp(Line line) throws IOException {
    Speech.stomp(line).write("SUBSCRIBE\ndestination:/topic/fan\nid:1\nreceipt:r\n\n\0");
    assertThat(line.readUntil("\0")).startsWith("RECEIPT");
    return () -> {
      assertThat(line.readUntil("\n\n")).startsWith("MESSAGE");
      assertIsTheBody(line.in().readNBytes(body.length));
    };
  }

  private void fanOut(Subscribing subscribing) throws Exception {
    List<Subscriber> subscribers = new ArrayList<>();
    for (int i = 0; i < SUBSCRIBERS; i++) {
      subscribers.add(0, subscribing.subscribe());
    }
    new Random(1).nextBytes(body);
    send(Speech.stomp(open("stomp")), "/topic/fan");
    for (Subscriber subscriber : subscribers) {
      subscriber.expectTheBody();
    }
  }

  private void send(Line sender, String destination) throws IOException {
    sender.write(
        "SEND\ndestination:%s\nreceipt:r\ncontent-length:%d\n\n"
            .formatted(destination, body.length));
    assertThat(sender.write(body, 0, body.length).write("\0").readUntil("\0"))
        .startsWith("RECEIPT");
  }

  private void assertIsTheBody(byte[] received) {
    assertThat(Arrays.mismatch(received, body)).as("the first wrong byte").isEqualTo(-1);
  }
}
