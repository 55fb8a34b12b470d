package io.heraldmq.conformance.admin;

import static io.heraldmq.conformance.admin.ApiClient.each;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.conformance.harness.Client;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Export and import as JSON lines. */
class ExportTest extends AdminScenarios {
  private static final String ODD_TEXT = "two\nlines \0 😀 and half a pair \uD83D.";
  private static final Map<String, Object> VALUES =
      Map.of(
          "flag",
          true,
          "byte",
          (byte) -3,
          "short",
          (short) 300,
          "int",
          7,
          "long",
          Long.MAX_VALUE,
          "float",
          0.1f,
          "double",
          -0.0,
          "nan",
          Double.NaN,
          "text",
          ODD_TEXT,
          "list",
          List.of('c', 1L));

  @Test
  void everyHeaderPropertyTypeAndBodySurvives() throws Exception {
    Client sender = client("", Session.SESSION_TRANSACTED).timeToLive(600_000);
    sender.producer.setPriority(8);
    List<Message> sent = oneOfEachKind(sender.session);
    for (Message message : sent) {
      message.setJMSCorrelationID("c");
      message.setJMSType("t");
      message.setJMSReplyTo(topic);
      message.setStringProperty("JMSXGroupID", "g");
      for (Map.Entry<String, Object> value : VALUES.entrySet()) {
        message.setObjectProperty(value.getKey(), value.getValue());
      }
      sender.producer.send(queue, message);
    }
    sender.session.commit();
    client("jms.useCompression=true", Session.AUTO_ACKNOWLEDGE).send(queue, "packed");

    String file = export(name);
    assertThat(importFile(name + ".b", file).json().get("imported").asInt())
        .isEqualTo(sent.size() + 1);

    assertThat(withoutPlace(export(name + ".b"))).isEqualTo(withoutPlace(file));
    MessageConsumer originals = session().createConsumer(queue);
    MessageConsumer copies = session().createConsumer(new ActiveMQQueue(name + ".b"));
    for (int i = 0; i < sent.size(); i++) {
      var copy = (ActiveMQMessage) next(copies);
      var original = (ActiveMQMessage) next(originals);
      assertThat(headersAndBody(copy)).isEqualTo(headersAndBody(original));
      for (String property : VALUES.keySet()) {
        assertThat(copy.getObjectProperty(property))
            .isNotNull()
            .isEqualTo(original.getObjectProperty(property));
      }
    }
    expect(copies, "packed");
  }

  @Test
  void aLongQueueIsExportedWholeAndInOrder() throws Exception {
    fill(name, 2_500, "");

    assertThat(withoutPlace(export(name)).stream().map(line -> line.at("/body/text").asString()))
        .containsExactly(numbers(0, 2_500));
  }

  @Test
  void aFileAsEditorsSaveItImportsLikeACleanOne() throws Exception {
    importFile(name, "\uFEFF{\"body\":\"a\"}\r\n\r\n  \r\n{\"body\":\"b\"}");

    assertThat(each(api.get(at("/messages")).get("items"), "/body/text")).containsExactly("a", "b");
  }

  @Test
  void anImportStopsAtABadLineAndSaysHowFarItCame() throws Exception {
    ApiClient.Answer answer = importFile(name, "{}\n\n{\"priority\":\"high\"}\n{}\n");

    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.error()).startsWith("Line 3: 'priority'");
    assertThat(answer.json().get("imported").asInt()).isOne();
    assertThat(sizeOf(name)).isOne();
  }

  @Test
  void anImportRefusesAnAddressThatConsumersCouldNotRead() throws Exception {
    ApiClient.Answer answer = importFile(name, "{}\n{\"replyTo\":\"a?b=100%\"}\n");

    assertThat(answer.error()).startsWith("Line 2: After a ?");
    assertThat(sizeOf(name)).isOne();
  }

  private static List<Message> oneOfEachKind(Session session) throws JMSException {
    BytesMessage bytes = session.createBytesMessage();
    bytes.writeBytes(new byte[] {0, -1, 10});
    MapMessage map = session.createMapMessage();
    map.setBytes("bytes", new byte[] {1});
    map.setChar("char", 'x');
    map.setString("nothing", null);
    StreamMessage stream = session.createStreamMessage();
    stream.writeLong(5);
    return List.of(
        session.createMessage(),
        session.createTextMessage(),
        session.createTextMessage(""),
        session.createTextMessage(ODD_TEXT),
        session.createObjectMessage("an object"),
        bytes,
        map,
        stream);
  }

  private static List<Object> headersAndBody(ActiveMQMessage message) {
    var content = message.getContent();
    return Arrays.asList(
        message.getClass(),
        message.getJMSMessageID(),
        message.getJMSTimestamp(),
        message.getJMSExpiration(),
        message.getJMSPriority(),
        message.getJMSDeliveryMode(),
        message.getJMSCorrelationID(),
        message.getJMSType(),
        message.getJMSReplyTo(),
        message.getGroupID(),
        message.getOriginalTransactionId(),
        content == null
            ? null
            : Arrays.toString(
                Arrays.copyOfRange(content.data, content.offset, content.offset + content.length)));
  }

  private static List<JsonNode> withoutPlace(String file) {
    return file.lines()
        .map(line -> (ObjectNode) JsonMapper.shared().readTree(line))
        .<JsonNode>map(message -> message.remove(List.of("destination", "arrivedMillis")))
        .toList();
  }

  private String export(String queueName) throws Exception {
    return api.call("GET", "/queues/" + queueName + "/export", "").text();
  }

  private ApiClient.Answer importFile(String queueName, String file) throws Exception {
    return api.callRoot("POST", "/api/v1/queues/" + queueName + "/import", file);
  }
}
