package io.heraldmq.conformance.web;

import static io.heraldmq.conformance.web.WebBroker.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.heraldmq.conformance.security.Certificates;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The connectors that carry several protocols: WebSocket and auto. */
class ConnectorsTest {
  private static final int WS = 1;
  private static final int WSS = 2;
  private static final int AUTO = 3;
  private static final int AUTO_TLS = 4;
  private static final int ONLY_SMALL_STOMP = 5;
  private static final Map<String, Integer> OWN_TLS = Map.of("v11.stomp", 6, "mqtt", 7, "amqp", 8);
  private static final String STOMP_CONNECT = "CONNECT\naccept-version:1.2\nhost:h\n\n\0";
  private static final String AMQP_HEADER = "AMQP\3\1\0\0";
  private static final String MQTT_CONNECT = "\020\014\0\4MQTT\4\2\0\0\0\0";

  private static WebBroker broker;
  private static SSLContext tls;
  private static HttpClient client;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    var certificates = new Certificates(folder);
    certificates.generate("broker");
    tls = certificates.anonymousContext();
    client = HttpClient.newBuilder().sslContext(tls).proxy(HttpClient.Builder.NO_PROXY).build();
    broker =
        new WebBroker(
            folder,
            "allowedOrigins='https://shop.test'",
            "<sslContext><sslContext keyStore='broker.p12' keyStorePassword='%s'/></sslContext>"
                .formatted(Certificates.PASSWORD),
            "ws://127.0.0.1:0?wireFormat.maxFrameSize=1000000",
            "wss://127.0.0.1:0",
            "auto://127.0.0.1:0",
            "auto+nio+ssl://127.0.0.1:0",
            "auto+nio://127.0.0.1:0?auto.protocols=stomp&amp;wireFormat.stomp.maxFrameSize=500",
            "stomp+nio+ssl://127.0.0.1:0",
            "mqtt+ssl://127.0.0.1:0",
            "amqp+nio+ssl://127.0.0.1:0");
  }

  @AfterAll
  static void stop() throws Exception {
    broker.close();
  }

  static Stream<Arguments> greetings() {
    return Stream.of(
        Arguments.of("v11.stomp", STOMP_CONNECT, "CONNECTED\n"),
        Arguments.of("mqtt", MQTT_CONNECT, " \2\0\0"),
        Arguments.of("amqp", AMQP_HEADER, AMQP_HEADER));
  }

  @ParameterizedTest
  @MethodSource("greetings")
  void subprotocolPicksTheProtocol(String subprotocol, String greeting, String answer)
      throws Exception {
    for (int connector : new int[] {WS, WSS}) {
      try (var socket =
          open(client.newWebSocketBuilder().subprotocols("x", subprotocol), connector)) {
        assertThat(socket.socket.getSubprotocol()).isEqualTo(subprotocol);
        socket.sendBytes(greeting);
        assertThat(socket.next())
            .startsWith((subprotocol.endsWith("stomp") ? "text " : "binary ") + answer);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("greetings")
  void eachProtocolIsServedOnAutoAndOverTls(String name, String greeting, String answer)
      throws IOException {
    for (int connector : new int[] {AUTO, AUTO_TLS, OWN_TLS.get(name)}) {
      try (Socket socket = connect(connector)) {
        for (byte next : greeting.getBytes(ISO_8859_1)) {
          socket.getOutputStream().write(next);
        }
        assertThat(socket.getInputStream().readNBytes(answer.length()))
            .as(name)
            .isEqualTo(answer.getBytes(ISO_8859_1));
      }
    }
  }

  @Test
  void stockClientOnAutoTalksToBrowserOnWebSocket() throws Exception {
    Session session =
        broker.session(
            new ActiveMQConnectionFactory("tcp://127.0.0.1:" + broker.connector(AUTO).getPort()));
    var producer = session.createProducer(session.createQueue("out"));
    producer.send(session.createTextMessage("één"));
    producer.send(session.createTextMessage("twee"));
    var bytes = session.createBytesMessage();
    bytes.writeByte((byte) 0xFF);
    producer.send(bytes);

    try (var socket = open(client.newWebSocketBuilder(), WS)) {
      socket.sendText(STOMP_CONNECT);
      socket.next();
      socket.sendText("SUBSCRIBE\nid:1\ndestination:/queue/out\n\n\0");
      assertThat(socket.next()).startsWith("text MESSAGE").contains("één\0").doesNotContain("twee");
      assertThat(socket.next()).startsWith("text MESSAGE").contains("twee\0");
      assertThat(socket.next()).startsWith("binary MESSAGE").contains("ÿ\0");

      String large = "ü".repeat(200_000);
      socket.socket.sendText("SEND\ndestination:/queue/in\n\n" + large, false).join();
      socket.socket.sendPing(ISO_8859_1.encode("there?")).join();
      socket.sendText("!\0");
      assertThat(socket.next()).isEqualTo("pong there?");
      var got = session.createConsumer(session.createQueue("in")).receive(PATIENCE_MILLIS);
      assertThat(((TextMessage) got).getText()).isEqualTo(large + "!");

      socket.socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
      assertThat(socket.next()).isEqualTo("close 1000");
    }
  }

  @Test
  void pahoTalksToQpidOverWebSocket() throws Exception {
    String address = broker.connector(WS).getAuthority();
    try (var qpid = new JmsConnectionFactory("amqpws://" + address).createContext();
        var paho = new MqttClient("ws://" + address + "/mqtt", "sensor", new MemoryPersistence())) {
      var consumer = qpid.createConsumer(qpid.createTopic("room.heat"));
      var payload = new byte[300_000];
      new Random(1).nextBytes(payload);
      paho.connect();
      paho.publish("room/heat", payload, 1, false);
      paho.disconnect();
      assertThat(consumer.receiveBody(byte[].class, PATIENCE_MILLIS)).isEqualTo(payload);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://other.test", "http://127.0.0.1:1", "null"})
  void pageOnAnotherOriginCannotOpenAWebSocket(String origin) {
    assertThatThrownBy(() -> open(client.newWebSocketBuilder().header("Origin", origin), WS))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            refusal -> assertThat(refusal.getResponse().statusCode()).isEqualTo(403));
  }

  @Test
  void allowedOriginAndTheConnectorsOwnCanOpenAWebSocket() throws Exception {
    String own = "http://" + broker.connector(WS).getAuthority();
    for (String origin : new String[] {"https://shop.test", own}) {
      try (var socket = open(client.newWebSocketBuilder().header("Origin", origin), WS)) {
        socket.sendText(STOMP_CONNECT);
        assertThat(socket.next()).startsWith("text CONNECTED");
      }
    }
  }

  @Test
  void nameThatWasPointedAtTheBrokerIsNotItsOwnOrigin() throws IOException {
    assertThat(talk(WS, upgrade("other.test", "Origin: http://other.test\r\n"))).contains(" 403 ");
  }

  @Test
  void protocolsLimitAppliesBeforeAWebSocketFrameIsWhole() throws IOException {
    // The frame claims a terabyte, and its mask is all zeros.
    String frame = "\202\377\0\0\1\0\0\0\0\0" + "\0\0\0\0";
    String send = "SEND\ndestination:/queue/q\ncontent-length:2000000\n\n";
    assertThat(talk(WS, upgrade("localhost", "") + frame + STOMP_CONNECT + send))
        .containsSubsequence(" 101 ", "ERROR");
  }

  @Test
  void malformedFrameClosesTheWebSocket() throws IOException {
    String unmasked = "\201\1x";
    assertThat(talk(WS, upgrade("localhost", "") + unmasked)).contains("Protocol error");
    assertThat(talk(WS, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")).contains(" 426 ");
  }

  @Test
  void autoKeepsToItsListAndToEachProtocolsOwnOptions() throws IOException {
    assertThat(talk(AUTO, "GET / HTTP/1.1\r\n")).isEmpty();
    assertThat(talk(ONLY_SMALL_STOMP, MQTT_CONNECT)).isEmpty();
    String send = "SEND\ndestination:/queue/q\n\n" + "x".repeat(600) + "\0";
    assertThat(talk(ONLY_SMALL_STOMP, STOMP_CONNECT + send)).contains("ERROR");
  }

  private static SocketClient open(WebSocket.Builder builder, int connector) {
    return new SocketClient(builder, broker.connector(connector));
  }

  private static String upgrade(String host, String headers) {
    return "GET / HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            .formatted(host)
        + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
        + headers
        + "\r\n";
  }

  /** All that the broker says before it closes the socket. */
  private static String talk(int connector, String latin1) throws IOException {
    try (Socket socket = connect(connector)) {
      socket.getOutputStream().write(latin1.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private static Socket connect(int connector) throws IOException {
    URI url = broker.connector(connector);
    SocketFactory factory =
        url.getScheme().endsWith("ssl") ? tls.getSocketFactory() : SocketFactory.getDefault();
    Socket socket = factory.createSocket(url.getHost(), url.getPort());
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) PATIENCE_MILLIS);
    return socket;
  }
}
