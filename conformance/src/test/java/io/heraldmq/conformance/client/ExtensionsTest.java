package io.heraldmq.conformance.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.heraldmq.client.BlobMessage;
import io.heraldmq.client.BrokerEvent;
import io.heraldmq.client.HeraldConnection;
import io.heraldmq.client.HeraldQueue;
import io.heraldmq.client.HeraldSession;
import io.heraldmq.client.MessageTransformer;
import io.heraldmq.client.Transformable;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client has beyond the specification. */
class ExtensionsTest extends ClientScenarios {
  @Test
  void aTransformerIsInheritedUntilAnotherIsSet() throws Exception {
    var factory = factory("");
    factory.setTransformer(appending("F"));
    var session = session(broker.connect(factory), Session.CLIENT_ACKNOWLEDGE);
    var producer = session.createProducer(queue);
    var consumer = session.createConsumer(queue);
    var sent = session.createTextMessage("a");
    producer.send(sent);
    assertThat(sent.getJMSMessageID()).isNotNull();
    expect(consumer, "a>F<F");

    ((Transformable) producer).setTransformer(null);
    ((Transformable) consumer).setTransformer(appending("C"));
    producer.send(sent);
    expect(consumer, "a<C").acknowledge();
    session.close();

    assertThat(queued()).isEmpty();
  }

  @Test
  void anObjectIsReadOnlyFromTrustedPackages() throws Exception {
    var wary = context().createConsumer(topic);
    var factory = factory("");
    factory.setTrustedPackages(List.of("java.util"));
    var trusting = closedLater(factory.createContext()).createConsumer(topic);
    context().createProducer().send(topic, new UUID[] {new UUID(1, 2)});

    var message = (ObjectMessage) wary.receive(PATIENCE_MILLIS);
    assertThatThrownBy(message::getObject)
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContaining("java.util.UUID is not in a trusted package");
    assertThat(trusting.receiveBody(UUID[].class, PATIENCE_MILLIS)).containsExactly(new UUID(1, 2));
  }

  @Test
  void aBlobIsUploadedOverHttpAndCanBeReadAndDeleted(@TempDir Path folder) throws Exception {
    Map<String, byte[]> files = new ConcurrentHashMap<>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().getPath();
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            switch (exchange.getRequestMethod()) {
              case "PUT" -> files.put(path, body);
              case "DELETE" -> files.remove(path);
              default -> exchange.getResponseBody().write(files.get(path));
            }
          }
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/blobs";
      var session = (HeraldSession) session("jms.blobTransferPolicy.uploadUrl=" + url);
      session
          .createProducer(queue)
          .send(session.createBlobMessage(Files.writeString(folder.resolve("a"), "scan")));
      await("it is stored", () -> !files.isEmpty());

      var blob = (BlobMessage) next(session.createConsumer(queue));
      try (var in = blob.getInputStream()) {
        assertThat(in).hasContent("scan");
      }
      blob.deleteContent();
      await("it is deleted", files::isEmpty);
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"private", "uploads/../private", "uploads/%2e%2e/private"})
  void aBlobOutsideTheUploadFolderIsNotOpened(String path, @TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("private"), "not for senders");
    var uploads = Files.createDirectory(folder.resolve("uploads"));
    var session = (HeraldSession) session("jms.blobTransferPolicy.uploadUrl=" + uploads.toUri());
    var url = URI.create(folder.toUri() + path);
    session.createProducer(queue).send(session.createBlobMessage(url));

    var blob = (BlobMessage) next(session.createConsumer(queue));
    assertThat(blob.getUrl()).isEqualTo(url);
    assertThatThrownBy(blob::getInputStream).hasMessageContaining("is not directly under");
  }

  @Test
  @Tag("classic-fails")
  void eventsComeAsRecordsAndResumeAfterASequence() throws Exception {
    BlockingQueue<BrokerEvent> events = new LinkedBlockingQueue<>();
    var connection = (HeraldConnection) broker.connect();
    String topics = "Consumer.Queue." + name;
    var consumer = session("jms.clientID=" + name).createConsumer(queue);

    var subscription =
        connection.subscribeToEvents(topics, HeraldConnection.PRESENT_STATE, events::add);
    var started = (BrokerEvent.OfConsumer) take(events);
    subscription.close();
    consumer.close();
    connection.subscribeToEvents(topics, started.sequence(), events::add);
    var stopped = (BrokerEvent.OfConsumer) take(events);

    assertThat(started.client().clientId()).isEqualTo(name);
    assertThat(started.destination()).isEqualTo(new HeraldQueue(name));
    assertThat(stopped.type()).isEqualTo("consumer.stopped");
    assertThat(stopped.id()).isEqualTo(started.id());
    assertThat(stopped.consumerCount()).isZero();
  }

  @Test
  void aMessageThatATransformerFailedOnIsNotAcknowledgedWithTheNext() throws Exception {
    send(queue, "a", "b");
    var consumer = session(REDELIVER_AT_ONCE, Session.CLIENT_ACKNOWLEDGE).createConsumer(queue);
    var failed = new AtomicBoolean();
    ((Transformable) consumer)
        .setTransformer(
            new MessageTransformer() {
              @Override
              public Message afterReceive(Session session, Message message) throws JMSException {
                if (!failed.getAndSet(true)) {
                  throw new JMSException("The key server is away");
                }
                return message;
              }
            });
    BlockingQueue<Message> received = new LinkedBlockingQueue<>();
    consumer.setMessageListener(received::add);

    assertThat(textOf(take(received))).isEqualTo("a");
    assertThat(textOf(take(received))).isEqualTo("b");
  }

  @Test
  void aLinkInABlobsUrlDoesNotLeadOutOfTheUploadFolder(@TempDir Path folder) throws Exception {
    var uploads = Files.createDirectory(folder.resolve("uploads"));
    Files.writeString(uploads.resolve("scan"), "uploaded");
    var elsewhere = Files.createDirectories(folder.resolve("private/uploads"));
    Files.writeString(elsewhere.resolve("scan"), "not for senders");
    Files.createSymbolicLink(folder.resolve("link"), elsewhere);
    var session = (HeraldSession) session("jms.blobTransferPolicy.uploadUrl=" + uploads.toUri());
    var url = URI.create(folder.toUri() + "link/../uploads/scan");
    session.createProducer(queue).send(session.createBlobMessage(url));

    try (var in = ((BlobMessage) next(session.createConsumer(queue))).getInputStream()) {
      assertThat(in).hasContent("uploaded");
    }
  }

  @Test
  void aStreamIsNotSentAgainAfterItsUploadFailed(@TempDir Path folder) throws Exception {
    var uploads = folder.resolve("uploads");
    var session = (HeraldSession) session("jms.blobTransferPolicy.uploadUrl=" + uploads.toUri());
    var producer = session.createProducer(queue);
    var blob = session.createBlobMessage(new ByteArrayInputStream(new byte[] {1}));
    assertThatThrownBy(() -> producer.send(blob)).isInstanceOf(JMSException.class);
    Files.createDirectory(uploads);

    assertThatThrownBy(() -> producer.send(blob)).hasMessageContaining("used up its stream");
  }

  private static MessageTransformer appending(String mark) {
    return new MessageTransformer() {
      @Override
      public Message beforeSend(Session session, Message message) throws JMSException {
        return session.createTextMessage(textOf(message) + ">" + mark);
      }

      @Override
      public Message afterReceive(Session session, Message message) throws JMSException {
        return session.createTextMessage(textOf(message) + "<" + mark);
      }
    };
  }
}
