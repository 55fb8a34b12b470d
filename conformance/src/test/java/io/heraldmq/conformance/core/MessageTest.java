package io.heraldmq.conformance.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQMessage;
import org.junit.jupiter.api.Test;

class MessageTest extends CoreScenarios {
  private static final Map<String, Object> ONE_OF_EACH_TYPE =
      Map.of(
          "aBoolean",
          true,
          "aByte",
          (byte) -7,
          "aShort",
          (short) 300,
          "anInt",
          Integer.MIN_VALUE,
          "aLong",
          Long.MAX_VALUE,
          "aFloat",
          1.5f,
          "aDouble",
          -2.25e100,
          "aString",
          "Zürich 東京",
          "aLongString",
          "x".repeat(70_000));

  @Test
  void textKeepsEveryCharacterAndTellsEmptyFromNull() throws Exception {
    String[] texts = {"plain", "Zürich 東京 🚀 \0 end", "", null, "é".repeat(100_000)};
    send(queue, texts);
    expectOnly(session().createConsumer(queue), texts);
  }

  @Test
  void anEightMegabyteBodyArrivesIntact() throws Exception {
    byte[] body = new byte[8 << 20];
    new Random(1).nextBytes(body);
    var message = session().createBytesMessage();
    message.writeBytes(body);

    var received = (BytesMessage) roundTrip(message);
    byte[] copy = new byte[(int) received.getBodyLength()];
    received.readBytes(copy);
    assertArrayEquals(body, copy);
  }

  @Test
  void aMapBodyKeepsTheTypeOfEachEntry() throws Exception {
    var message = session().createMapMessage();
    for (var entry : ONE_OF_EACH_TYPE.entrySet()) {
      message.setObject(entry.getKey(), entry.getValue());
    }
    message.setChar("aChar", 'ß');
    message.setBytes("bytes", new byte[] {0, -1, 2});

    var received = (MapMessage) roundTrip(message);
    for (var entry : ONE_OF_EACH_TYPE.entrySet()) {
      assertEquals(entry.getValue(), received.getObject(entry.getKey()));
    }
    assertEquals('ß', received.getChar("aChar"));
    assertArrayEquals(new byte[] {0, -1, 2}, received.getBytes("bytes"));
  }

  @Test
  void aStreamBodyKeepsItsItemsInOrder() throws Exception {
    List<Object> items = List.of(true, (byte) 1, 'c', (short) 2, 3, 4L, 5f, 6d, "seven");
    var message = session().createStreamMessage();
    for (Object item : items) {
      message.writeObject(item);
    }

    var received = (StreamMessage) roundTrip(message);
    for (Object item : items) {
      assertEquals(item, received.readObject());
    }
    assertThrows(MessageEOFException.class, received::readObject);
  }

  @Test
  void anObjectBodyReachesAClientThatTrustsItsPackages() throws Exception {
    var body = new ArrayList<>(List.of("one", 2L));
    var sender = session();
    sender.createProducer(queue).send(sender.createObjectMessage(body));

    var trusting = new ActiveMQConnectionFactory(broker.url());
    trusting.setTrustedPackages(List.of("java.util", "java.lang"));
    var consumer = session(broker.connect(trusting)).createConsumer(queue);
    assertEquals(body, ((ObjectMessage) next(consumer)).getObject());
  }

  @Test
  void everyHeaderArrivesAsTheSenderSawIt() throws Exception {
    var session = session();
    var sent = session.createMessage();
    sent.setJMSCorrelationID("order-17");
    sent.setJMSType("invoice");
    sent.setJMSReplyTo(topic);
    sent.setStringProperty("JMSXGroupID", "customer-3");
    sent.setIntProperty("JMSXGroupSeq", 12);
    session.createProducer(queue).send(sent, DeliveryMode.NON_PERSISTENT, 7, 600_000);

    var received = next(session().createConsumer(queue));
    assertEquals(sent.getClass(), received.getClass());
    assertEquals(sent.getJMSMessageID(), received.getJMSMessageID());
    assertEquals(sent.getJMSTimestamp(), received.getJMSTimestamp());
    assertEquals(sent.getJMSTimestamp() + 600_000, received.getJMSExpiration());
    assertDestination(queue, received.getJMSDestination());
    assertDestination(topic, received.getJMSReplyTo());
    assertEquals(DeliveryMode.NON_PERSISTENT, received.getJMSDeliveryMode());
    assertEquals(7, received.getJMSPriority());
    assertEquals("order-17", received.getJMSCorrelationID());
    assertEquals("invoice", received.getJMSType());
    assertEquals("customer-3", received.getStringProperty("JMSXGroupID"));
    assertEquals(12, received.getIntProperty("JMSXGroupSeq"));
    assertFalse(received.getJMSRedelivered());
  }

  @Test
  void propertiesKeepTheirTypesAndTheBrokerAddsNone() throws Exception {
    var message = session().createMessage();
    for (var entry : ONE_OF_EACH_TYPE.entrySet()) {
      message.setObjectProperty(entry.getKey(), entry.getValue());
    }

    var received = roundTrip(message);
    for (var entry : ONE_OF_EACH_TYPE.entrySet()) {
      assertEquals(entry.getValue(), received.getObjectProperty(entry.getKey()));
    }
    Enumeration<?> names = received.getPropertyNames();
    Set<?> found = new HashSet<>(Collections.list(names));
    found.remove("JMSXDeliveryCount"); // The client lists this one by itself.
    assertEquals(ONE_OF_EACH_TYPE.keySet(), found);
  }

  @Test
  void nestedAndNullPropertiesPassThroughASelector() throws Exception {
    var nested = Map.of("sizes", List.of(1, 2L), "owner", Map.of("name", "Ada"));
    var session = session();
    var message = session.createMessage();
    message.setObjectProperty("nested", nested);
    message.setStringProperty("nothing", null);
    message.setIntProperty("wanted", 1);
    session.createProducer(queue).send(message);

    var received = next(session().createConsumer(queue, "wanted = 1 AND nothing IS NULL"));
    var arrived = (Map<?, ?>) received.getObjectProperty("nested");
    assertEquals(List.of(1, 2L), arrived.get("sizes"));
    assertEquals("Ada", ((Map<?, ?>) arrived.get("owner")).get("name").toString());
    assertNull(received.getObjectProperty("nothing"));
  }

  @Test
  void theBrokerStampsWhenAMessageCameInAndWentOut() throws Exception {
    long before = System.currentTimeMillis();
    send(queue, "stamped");
    awaitClockPast(System.currentTimeMillis() + 100);

    var received = next(session().createConsumer(queue));
    long in = received.getLongProperty("JMSActiveMQBrokerInTime");
    long out = received.getLongProperty("JMSActiveMQBrokerOutTime");
    assertTrue(before - 50 <= in && in + 50 <= out, before + ", " + in + ", " + out);
    assertTrue(out <= System.currentTimeMillis() + 50);
  }

  @Test
  void aCompressedBodyStaysCompressedUntilTheConsumerReadsIt() throws Exception {
    String body = "squeeze me ".repeat(10_000);
    send(session("jms.useCompression=true"), queue, body);

    var received = (ActiveMQMessage) next(session().createConsumer(queue));
    assertTrue(received.isCompressed());
    assertTrue(received.getContent().getLength() < body.length() / 10);
    assertEquals(body, textOf(received));
  }

  private Message roundTrip(Message message) throws JMSException {
    session().createProducer(queue).send(message);
    return next(session().createConsumer(queue));
  }
}
