package io.heraldmq.conformance.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.conformance.mqtt.Device.Arrival;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PublishTest extends MqttScenarios {
  @Test
  void aMessageArrivesAtTheLowerOfThePublishedAndTheGrantedQos() throws Exception {
    Device publisher = connect();
    for (int granted = 0; granted <= 2; granted++) {
      Device subscriber = connect();
      assertEquals(granted, subscriber.subscribe(heat + granted, granted));
      for (int published = 0; published <= 2; published++) {
        publisher.publish(heat + granted, "at " + published, published);
        Arrival arrival = subscriber.next();
        assertEquals("at " + published, arrival.text());
        assertEquals(heat + granted, arrival.topic());
        assertEquals(Math.min(granted, published), arrival.message().getQos());
      }
    }
  }

  @Test
  void aRunOfQosTwoMessagesArrivesOnceEachAndInOrder() throws Exception {
    Device subscriber = subscriber(heat, 2);
    Device publisher = connect();
    String[] payloads = IntStream.range(0, 100).mapToObj(i -> "m" + i).toArray(String[]::new);
    for (String payload : payloads) {
      publisher.publish(heat, payload, 2);
    }
    subscriber.expectOnly(payloads);
  }

  @Test
  void emptyAndLargePayloadsArriveWholeOverVersionThreePointOne() throws Exception {
    var options = new MqttConnectOptions();
    options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1);
    Device device = connect(root, options);
    device.subscribe(heat, 1);
    for (int size : new int[] {0, 127, 16_384, 2_100_000}) {
      byte[] payload = new byte[size];
      new Random(size).nextBytes(payload);
      device.client.publish(heat, payload, 1, false);
      assertArrayEquals(payload, device.next().message().getPayload());
    }
  }

  @Test
  void plusMatchesOneLevelAndHashMatchesTheParentAndAllBelow() throws Exception {
    Device plus = subscriber(root + "/+/heat", 1);
    Device hash = subscriber(root + "/room/#", 1);
    Device publisher = connect();
    for (String path : new String[] {"room/heat", "hall/heat", "room/a/heat", "room"}) {
      publisher.publish(root + "/" + path, path, 1);
    }
    plus.expectOnly("room/heat", "hall/heat");
    hash.expectOnly("room/heat", "room/a/heat", "room");
  }

  @Test
  void unsubscribingEndsOneFilterAndLeavesTheOthers() throws Exception {
    Device device = subscriber(root + "/a", 1);
    device.subscribe(root + "/b", 1);
    device.client.unsubscribe(root + "/a");
    device.publish(root + "/a", "a", 1);
    device.publish(root + "/b", "b", 1);
    device.expectOnly("b");
  }

  @Test
  void onlyALateSubscriberSeesTheRetainFlagAndOnlyOnTheLatestMessage() throws Exception {
    Device early = subscriber(heat, 1);
    Device publisher = connect();
    publisher.retain(heat, "old");
    publisher.retain(heat, "latest");
    publisher.publish(heat, "not retained", 1);
    assertFalse(early.next().message().isRetained());

    Device late = subscriber(heat, 1);
    Arrival arrival = late.next();
    assertEquals("latest", arrival.text());
    assertTrue(arrival.message().isRetained());
    late.expectNothing();
  }

  @Test
  void aWildcardGetsEachRetainedMessageThatAnEmptyPayloadHasNotCleared() throws Exception {
    Device publisher = connect();
    for (String leaf : new String[] {"a", "b", "c"}) {
      publisher.retain(root + "/" + leaf, leaf);
    }
    publisher.retain(root + "/b", "");

    Device late = subscriber(root + "/+", 1);
    String first = late.next().text();
    assertEquals(Set.of("a", "c"), Set.of(first, late.next().text()));
    late.expectNothing();
  }

  @Test
  void jmsReceivesBytesOnATopicWithSlashesAndDotsSwapped() throws Exception {
    Session session = session();
    var consumer = session.createConsumer(session.createTopic(root + ".>"));
    Device device = connect();
    for (int qos = 0; qos <= 2; qos++) {
      device.publish(root + "/v1.2/heat", "21°", qos);
      BytesMessage message =
          assertInstanceOf(BytesMessage.class, consumer.receive(PATIENCE_MILLIS));
      assertArrayEquals("21°".getBytes(UTF_8), message.getBody(byte[].class));
      assertEquals(root + ".v1/2.heat", ((Topic) message.getJMSDestination()).getTopicName());
      assertEquals(qos, message.getObjectProperty("ActiveMQ.MQTT.QoS"));
      assertEquals(qos > 0, message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT);
    }
  }

  @Test
  void jmsTextAndBytesBecomePayloads() throws Exception {
    Device device = subscriber(root + "/#", 1);
    Session session = session();
    var producer = session.createProducer(session.createTopic(root + ".room.heat"));
    producer.send(session.createTextMessage("21° 😀"));
    BytesMessage bytes = session.createBytesMessage();
    bytes.writeBytes(new byte[] {0, -1});
    producer.send(bytes);

    Arrival text = device.next();
    assertEquals(heat, text.topic());
    assertEquals("21° 😀", text.text());
    assertArrayEquals(new byte[] {0, -1}, device.next().message().getPayload());
  }

  @Test
  void jmsChoosesQosAndRetentionThroughProperties() throws Exception {
    Session session = session();
    var message = session.createTextMessage("set point");
    message.setIntProperty("ActiveMQ.MQTT.QoS", 2);
    message.setBooleanProperty("ActiveMQ.Retain", true);
    session.createProducer(session.createTopic(root + ".room.heat")).send(message);

    Arrival arrival = subscriber(heat, 2).next();
    assertEquals("set point", arrival.text());
    assertEquals(2, arrival.message().getQos());
    assertTrue(arrival.message().isRetained());
  }

  /** Classic has this upside down: it sends a persistent message at QoS 0, where it can be lost. */
  @Test
  @Tag("classic-fails")
  void aPersistentJmsMessageIsDeliveredAtLeastOnce() throws Exception {
    Device device = subscriber(heat, 1);
    Session session = session();
    session
        .createProducer(session.createTopic(root + ".room.heat"))
        .send(session.createTextMessage("order"));
    assertEquals(1, device.next().message().getQos());
  }
}
