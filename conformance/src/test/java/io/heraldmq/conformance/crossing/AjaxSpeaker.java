package io.heraldmq.conformance.crossing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.conformance.harness.Broker;
import java.io.ByteArrayInputStream;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Queue;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

final class AjaxSpeaker extends HttpSpeaker {
  private final Queue<Letter> polled = new ArrayDeque<>();
  private final String topic;

  AjaxSpeaker(Broker broker, String topic) throws Exception {
    super(broker.httpUrl() + "/amq?clientId=" + topic);
    this.topic = topic;
    command("listen", "ear");
  }

  @Override
  public void send(Letter letter) throws Exception {
    command("send", letter.body());
  }

  @Override
  public Letter receive() throws Exception {
    if (polled.isEmpty()) {
      NodeList responses =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(new ByteArrayInputStream(get("").body()))
              .getElementsByTagName("response");
      for (int i = 0; i < responses.getLength(); i++) {
        var response = (Element) responses.item(i);
        String text = response.getTextContent();
        polled.add(
            response.getAttribute("encoding").equals("base64")
                ? Letter.of(true, Base64.getDecoder().decode(text), null)
                : new Letter(false, text, null));
      }
    }
    return polled.remove();
  }

  private void command(String type, String message) throws Exception {
    String form =
        "destination=topic://%s&type=%s&message=%s".formatted(topic, type, escape(message));
    post("", "application/x-www-form-urlencoded", form.getBytes(UTF_8));
  }
}
