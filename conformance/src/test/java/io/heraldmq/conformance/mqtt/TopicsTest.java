package io.heraldmq.conformance.mqtt;

import static io.heraldmq.conformance.mqtt.Wire.bytes;
import static io.heraldmq.conformance.mqtt.Wire.counted;
import static io.heraldmq.conformance.mqtt.Wire.string;
import static io.heraldmq.conformance.mqtt.Wire.utf8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("classic-fails")
class TopicsTest extends MqttScenarios {
  @Override
  protected void configure() {
    super.configure();
    broker.children(
        policies(
"""
<policyEntry topic='*.recovered'><subscriptionRecoveryPolicy>
  <retainedMessageSubscriptionRecoveryPolicy>
    <wrapped><fixedCountSubscriptionRecoveryPolicy maximumSize='2'/></wrapped>
  </retainedMessageSubscriptionRecoveryPolicy>
</subscriptionRecoveryPolicy></policyEntry>
"""));
  }

  @Test
  void aRetainedMessageThatTheRecoveryPolicyHasKeptTooComesOnce() throws Exception {
    Device device = connect();
    device.publish(root + "/recovered", "a", 1);
    device.retain(root + "/recovered", "b");
    var consumer =
        session().createConsumer(new ActiveMQTopic(root + ".recovered?consumer.retroactive=true"));
    device.publish(root + "/recovered", "c", 1);
    for (String text : List.of("a", "b", "c")) {
      assertArrayEquals(utf8(text), next(consumer).getBody(byte[].class));
    }
  }

  @Test
  @Tag("classic-fails")
  void anOldClientIsNotToldThatADollarTopicTookItsMessageUnlessItIsABridgesStatus()
      throws Exception {
    Wire wire = openClean();
    wire.write(0x32, string("$SYS/broker/connection/b/state"), bytes(0, 1), utf8("1"));
    wire.expect("40020001");
    wire.write(0x32, string("$app/" + root), bytes(0, 2), utf8("no"));
    assertThrows(IOException.class, () -> wire.expect("40020002"));

    Wire willing = open();
    willing.write(
        0x10,
        string("MQTT"),
        bytes(4, Wire.CLEAN_SESSION | Wire.WILL, 0, 0),
        string(root),
        string("$app/gone"),
        string("bye"));
    willing.expect("20020005");
  }

  @Test
  @Tag("classic-fails")
  void aWillWithABlankResponseTopicIsRefused() throws Exception {
    int code =
        open()
            .connectFive(
                Wire.CLEAN_SESSION | Wire.WILL,
                bytes(),
                string(root),
                counted(bytes(0x08), string(" ")),
                string(heat),
                string("bye"));
    assertEquals(0x80, code);
  }

  @Test
  void anyNameIsOneTopicAndComesBackAsItWent() throws Exception {
    Device device = subscriber(root + "/#", 1);
    for (String leaf : List.of("a,b", "a%2Cb", "%25", "%252C", "*", ">", "a, queue:..q", "/ /é")) {
      device.publish(root + "/" + leaf, leaf, 1);
      assertEquals(root + "/" + leaf, device.next().topic());
    }
  }

  @Test
  void aWildcardLeavesOutAdvisoriesAndDollarTopics() throws Exception {
    byte[] withoutRetained = bytes(0x20);
    Wire wire = openFive();
    wire.write(0x82, bytes(0, 1), counted(), string("#"), withoutRetained);
    wire.read(0x90);
    send(new ActiveMQTopic("$SYS." + root), "hidden");
    send(new ActiveMQTopic("plain." + root), "seen");
    assertTrue(wire.read(0x30).endsWith("seen"));
    wire.ping();
  }

  @Test
  void aDollarTopicTakesNoMessages() throws Exception {
    Wire wire = openFive();
    wire.write(0x32, string("$SYS/" + root), bytes(0, 1), counted(), utf8("no"));
    wire.expect("4003000187");
  }

  @Test
  void advisoriesTellOfDevicesAndReachThemAsJson() throws Exception {
    Device watcher = subscriber("ActiveMQ/Advisory/Consumer/Topic/" + root + "/#", 0);
    resumeSession().subscribe(heat, 1);
    String advisory = watcher.next().text();
    assertTrue(advisory.startsWith("{\"ConsumerInfo\":"), advisory);
    assertTrue(advisory.contains("mqtt:"), advisory);
  }

  @Test
  void compressedTextsAndMapsBecomePlainPayloads() throws Exception {
    Device device = subscriber(root, 1);
    Session session = session("jms.useCompression=true");
    send(session, topic, "21° 😀");
    var map = session.createMapMessage();
    map.setInt("heat", 21);
    session.createProducer(topic).send(map);
    assertEquals("21° 😀", device.next().text());
    assertEquals("{heat=21}", device.next().text());
  }

  @Test
  void aRetroactiveConsumerGetsTheRetainedMessage() throws Exception {
    connect().retain(root, "set point");
    var consumer = session().createConsumer(new ActiveMQTopic(root + "?consumer.retroactive=true"));
    var message = next(consumer);
    assertArrayEquals(utf8("set point"), message.getBody(byte[].class));
    assertTrue(message.getBooleanProperty("ActiveMQ.Retained"));
  }

  @Test
  void thousandsOfRetainedMessagesOutlastARestartAndComeOnceEach() throws Exception {
    int count = 3_000;
    Wire publisher = openClean();
    for (int i = 0; i < count; i++) {
      publisher.write(0x31, string(root + "/many/" + i), new byte[1_000], utf8("" + i));
    }
    publisher.ping();
    broker.stop();
    broker.start();

    Wire wire = openClean();
    wire.write(0x82, bytes(0, 1), string(root + "/many/+"), bytes(0));
    wire.read(0x90);
    Set<ByteBuffer> packets = new HashSet<>();
    for (int i = 0; i < count; i++) {
      assertTrue(packets.add(wire.read(0x31).rest()));
    }
    wire.ping();
  }

  @Test
  void aMessageComesAgainUnderItsPacketIdAndAChangeOfQosLosesNone() throws Exception {
    Wire first = open().connect(0, 0, root);
    first.write(0x82, bytes(0, 1), string(heat), bytes(1));
    first.read(0x90);
    Device publisher = connect();
    publisher.publish(heat, "answered", 1);
    publisher.publish(heat, "unanswered", 1);
    first.write(0x40, first.read(0x32).packetId());
    byte[] packetId = first.read(0x32).packetId();
    first.write(0x82, bytes(0, 2), string(heat), bytes(2));
    first.expect("9003000202");

    Wire.Packet again = open().resume(root).read(0x3A);
    assertTrue(again.endsWith("unanswered"));
    assertArrayEquals(packetId, again.packetId());
  }
}
