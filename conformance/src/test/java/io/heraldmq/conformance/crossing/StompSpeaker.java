package io.heraldmq.conformance.crossing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.conformance.harness.Broker;
import io.heraldmq.conformance.stomp.Frame;
import io.heraldmq.conformance.stomp.StompClient;
import java.util.Map;
import java.util.regex.Pattern;

/** STOMP 1.2. */
final class StompSpeaker implements Speaker {
  private final StompClient client;
  private final String destination;

  StompSpeaker(Broker broker, String name) throws Exception {
    client = new StompClient(broker.port("stomp"));
    destination = "/topic/" + name;
    client.ask("CONNECT", "accept-version:1.2", "host:h");
    client.subscribe("s", destination);
  }

  @Override
  public void send(Letter letter) throws Exception {
    String note =
        letter
            .note()
            .replace("\\", "\\\\")
            .replace(":", "\\c")
            .replace("\r", "\\r")
            .replace("\n", "\\n");
    client.confirm(
        "SEND",
        letter.bytes(),
        "destination:" + destination,
        Letter.NOTE + ":" + note,
        letter.binary() ? "content-length:" + letter.bytes().length : "amq-msg-type:text");
  }

  void sendMap(String json) throws Exception {
    client.confirm(
        "SEND", json.getBytes(UTF_8), "destination:" + destination, "transformation:jms-map-json");
  }

  @Override
  public Letter receive() throws Exception {
    Frame frame = client.message();
    String note = frame.header(Letter.NOTE);
    return Letter.of(
        frame.header("content-length") != null, frame.body(), note == null ? null : unescape(note));
  }

  @Override
  public void close() throws Exception {
    client.close();
  }

  private static String unescape(String written) {
    Map<String, String> meanings = Map.of("n", "\n", "r", "\r", "c", ":", "\\", "\\\\");
    return Pattern.compile("\\\\(.)").matcher(written).replaceAll(it -> meanings.get(it.group(1)));
  }
}
