package io.heraldmq.conformance.amqp;

import static io.heraldmq.conformance.amqp.FrameClient.WIDE_WINDOW;
import static io.heraldmq.conformance.amqp.FrameClient.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class BareMessageTest extends AmqpScenarios {
  private static final byte[] NOT_UTF_8 = {(byte) 0xC0, (byte) 0x80, (byte) 0xFF};

  @Test
  void whatAnAmqpClientSentArrivesByteForByteAfterARestart() throws Exception {
    List<byte[]> sent = new ArrayList<>();
    for (Object[] body :
        new Object[][] {
          {},
          {new AmqpValue<>(null)},
          {new AmqpValue<>("")},
          {new AmqpValue<>("plain")},
          {new AmqpValue<>("grüße 😀 \0".repeat(500))},
          {HexFormat.of().parseHex("005377a103c080ff")},
          {new AmqpValue<>(UUID.randomUUID())},
          {new AmqpValue<>(Map.of("a", UnsignedInteger.valueOf(1)))},
          {new AmqpValue<>(Map.of(1, List.of(Symbol.valueOf("x"))))},
          {new AmqpValue<>(new double[] {1, 2})},
          {new AmqpSequence<>(List.of(1, "two"))},
          {new Data(NOT_UTF_8)},
          {new Data("{\"😀\":1}".getBytes(UTF_8))},
          {new Data(new byte[] {1}), new Data(new byte[] {2})}
        }) {
      sent.add(
          encode(
              new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-note"), List.of(1))),
              new Properties().setMessageId(UnsignedLong.valueOf(7)).setContentType("text/plain"),
              new ApplicationProperties(Map.of("size", UnsignedShort.valueOf((short) 3))),
              encode(body),
              new Footer(Map.of(Symbol.valueOf("sum"), new Binary(NOT_UTF_8)))));
    }
    Header durable = new Header().setDurable(true);
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachSender(0, name);
      for (byte[] message : sent) {
        var oneHop = new DeliveryAnnotations(Map.of(Symbol.valueOf("x-opt-hop"), 1));
        assertInstanceOf(Accepted.class, client.sendMessage(0, durable, oneHop, message));
      }
    }
    broker.stop();
    broker.start();

    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachReceiver(0, name);
      client.flow(0, sent.size(), WIDE_WINDOW);
      for (byte[] message : sent) {
        // Its delivery count is the broker's to set.
        byte[] received = client.receiveMessage();
        assertArrayEquals(
            encode(
                FrameClient.decode(Arrays.copyOf(received, received.length - message.length))
                    .get(0),
                message),
            received);
      }
    }
  }

  @Test
  void dataWithATextTypeReachesOpenWireAsTextAndAStrangeBodyAsItsEncoding() throws Exception {
    byte[] strange = encode(new AmqpValue<>(UUID.randomUUID()));
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachSender(0, name);
      client.sendMessage(
          0,
          new Properties().setContentType("application/json").setSubject("a\nb:\0😀"),
          new Data("\"😀\"".getBytes(UTF_8)));
      client.sendMessage(0, strange);
    }
    var consumer = consumer(openWire());
    assertEquals("a\nb:\0😀", expect(consumer, "\"😀\"").getJMSType());
    Message encoded = next(consumer);
    assertTrue(encoded.getBooleanProperty("JMS_AMQP_NATIVE"));
    assertArrayEquals(strange, encoded.getBody(byte[].class));
  }

  @Test
  void anOpenWireReplyCarriesATypedIdBackAsItWas() throws Exception {
    UUID id = UUID.randomUUID();
    try (FrameClient client = frames(WIDE_WINDOW)) {
      client.attachSender(0, name);
      client.sendMessage(0, new Properties().setMessageId(id).setReplyTo(name + ".answers"));
      Session service = openWire();
      Message request = next(consumer(service));
      Message reply = service.createMessage();
      reply.setJMSCorrelationID(request.getJMSMessageID());
      service.createProducer(request.getJMSReplyTo()).send(reply);

      client.attachReceiver(1, name + ".answers");
      client.flow(1, 1, WIDE_WINDOW);
      assertEquals(
          id, ((Properties) FrameClient.decode(client.receiveMessage()).get(2)).getCorrelationId());
    }
  }

  @Test
  void anExpiredMessageCanBeReadFromTheDeadLetterQueue() throws Exception {
    Session session = amqp();
    session
        .createProducer(queue(session))
        .send(text(session, "late"), DeliveryMode.PERSISTENT, 4, 1);
    Session other = openWire();
    await("it has expired", () -> !other.createBrowser(queue).getEnumeration().hasMoreElements());
    consumer(other);
    var dead = session.createConsumer(session.createQueue("ActiveMQ.DLQ"));
    assertEquals(0, expect(dead, "late").getJMSExpiration());
  }

  @Test
  void aCompressedOpenWireBodyArrivesUnpacked() throws Exception {
    Session session = session("jms.useCompression=true");
    Bodies.sendAll(session, queue);
    Bodies.expectTextBytesAndObject(consumer(amqp()));
  }
}
