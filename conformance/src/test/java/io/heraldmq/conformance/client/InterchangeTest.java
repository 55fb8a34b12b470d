package io.heraldmq.conformance.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.client.BlobMessage;
import io.heraldmq.client.HeraldSession;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.activemq.ActiveMQSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages between Herald's client and the stock one. */
class InterchangeTest extends ClientScenarios {
  private static final String TEXT = "Zürich 東京 🚀 \0".repeat(3_000);

  // The stock client garbles emoji in a map, even in one that it wrote itself.
  private static final List<Object> ITEMS =
      List.of(true, (byte) 1, 'c', (short) 2, 3, 4L, 5f, 6d, "seven", "東京".repeat(20_000));

  @ParameterizedTest(name = "from the stock client: {0}, compressed: {1}")
  @CsvSource({"true, false", "true, true", "false, false", "false, true"})
  void eachKindOfMessageIsReadByTheOtherClient(boolean fromStock, boolean compressed)
      throws Exception {
    String options = "jms.useCompression=" + compressed;
    var sender = fromStock ? stockSession(options) : session(options);

    sendEachKind(sender, sender);

    expectEachKind(fromStock ? session() : stockSession(""));
  }

  @Test
  void anotherProvidersMessagesCanBeSent() throws Exception {
    sendEachKind(stockSession(""), session());

    expectEachKind(session());
  }

  @Test
  void aReceivedMessageIsPassedOnWholeWithoutBeingRead() throws Exception {
    var stock = stockSession("jms.useCompression=true");
    sendEachKind(stock, stock);
    var session = session(Session.SESSION_TRANSACTED);
    try (var consumer = session.createConsumer(queue)) {
      for (int i = 0; i < 5; i++) {
        session.createProducer(queue).send(next(consumer));
      }
    }
    session.commit();

    expectEachKind(stock);
  }

  @Test
  void aTemporaryQueueOfEachClientGetsTheOthersReply() throws Exception {
    var own = session();
    var stock = stockSession("");
    for (var pair : List.of(List.of(own, stock), List.of(stock, own))) {
      var request = pair.get(0).createMessage();
      request.setJMSReplyTo(pair.get(0).createTemporaryQueue());
      pair.get(0).createProducer(queue).send(request);
      try (var requests = pair.get(1).createConsumer(queue)) {
        send(pair.get(1), next(requests).getJMSReplyTo(), "reply");
      }
      expect(pair.get(0).createConsumer(request.getJMSReplyTo()), "reply");
    }
  }

  @Test
  void blobsPassBothWaysThroughASharedFolder(@TempDir Path folder) throws Exception {
    String options = "jms.blobTransferPolicy.uploadUrl=" + folder.toUri();
    var own = (HeraldSession) session(options);
    var stock = (ActiveMQSession) stockSession(options);
    byte[] content = TEXT.getBytes(UTF_8);
    own.createProducer(queue).send(own.createBlobMessage(new ByteArrayInputStream(content)));
    var subscriber = own.createConsumer(topic);
    stock.createProducer(topic).send(stock.createBlobMessage(new ByteArrayInputStream(content)));

    try (var in =
        ((org.apache.activemq.BlobMessage) next(stock.createConsumer(queue))).getInputStream()) {
      assertThat(in).hasBinaryContent(content);
    }
    try (var in = ((BlobMessage) next(subscriber)).getInputStream()) {
      assertThat(in).hasBinaryContent(content);
    }
  }

  private void sendEachKind(Session maker, Session sender) throws JMSException {
    var text = maker.createTextMessage(TEXT);
    text.setStringProperty("JMSXGroupID", "g");
    text.setObjectProperty("nested", Map.of("sizes", List.of(1, 2L)));
    var bytes = maker.createBytesMessage();
    bytes.writeUTF("é");
    bytes.writeLong(-1);
    var map = maker.createMapMessage();
    var stream = maker.createStreamMessage();
    for (Object item : ITEMS) {
      map.setObject("item" + ITEMS.indexOf(item), item);
      stream.writeObject(item);
    }
    stream.writeBytes(new byte[] {1, 2});
    stream.writeObject(null);
    var producer = sender.createProducer(queue);
    for (Message message : List.of(text, bytes, map, stream, maker.createObjectMessage("object"))) {
      producer.send(message);
      assertThat(message.getJMSMessageID()).isNotNull();
    }
  }

  private void expectEachKind(Session receiver) throws JMSException {
    var consumer = receiver.createConsumer(queue);
    var text = expect(consumer, TEXT);
    assertThat(text.getStringProperty("JMSXGroupID")).isEqualTo("g");
    assertThat(text.getObjectProperty("nested")).isEqualTo(Map.of("sizes", List.of(1, 2L)));
    var bytes = (BytesMessage) next(consumer);
    assertThat(bytes.getBodyLength()).isEqualTo(12);
    assertThat(bytes.readUTF()).isEqualTo("é");
    assertThat(bytes.readLong()).isEqualTo(-1);
    var map = (MapMessage) next(consumer);
    var stream = (StreamMessage) next(consumer);
    for (Object item : ITEMS) {
      assertThat(map.getObject("item" + ITEMS.indexOf(item))).isEqualTo(item);
      assertThat(stream.readObject()).isEqualTo(item);
    }
    assertThat(stream.readObject()).isEqualTo(new byte[] {1, 2});
    assertThat(stream.readObject()).isNull();
    assertThat(((ObjectMessage) next(consumer)).getObject()).isEqualTo("object");
  }
}
