package io.heraldmq.conformance.mqtt;

import static io.heraldmq.conformance.mqtt.Wire.bytes;
import static io.heraldmq.conformance.mqtt.Wire.string;
import static io.heraldmq.conformance.mqtt.Wire.utf8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KillTest extends MqttScenarios {
  @Override
  protected void configure() {
    super.configure();
    broker.inOwnJvm();
  }

  @Test
  void aPersistentSessionKeepsItsSubscriptionAndMessagesAcrossAKill() throws Exception {
    try (Device device = resumeSession()) {
      device.subscribe(root + "/#", 1);
    }
    try (Device publisher = connect()) {
      publisher.publish(heat, "one", 1);
      publisher.publish(heat, "two", 2);
    }
    broker.kill();
    broker.start();

    Device device = resumeSession();
    device.expectOnly("one", "two");
    connect().publish(heat, "three", 1);
    device.expectOnly("three");
  }

  /** Classic holds retained messages only in memory, and forgets wills. */
  @Test
  @Tag("classic-fails")
  void retainedMessagesAndWillsSurviveAKill() throws Exception {
    int retainedWill = Wire.CLEAN_SESSION | Wire.WILL | 0x20;
    open().connect(retainedWill, 0, root, root + "/state", "offline");
    try (Device publisher = connect()) {
      publisher.retain(heat, "first reading");
      publisher.retain(heat, "last reading");
      publisher.retain(root + "/cleared", "gone");
      publisher.retain(root + "/cleared", "");
    }
    broker.kill();
    broker.start();

    Device device = subscriber(root + "/#", 1);
    String first = device.next().text();
    assertEquals(Set.of("last reading", "offline"), Set.of(first, device.next().text()));
    device.expectNothing();
  }

  @Test
  @Tag("classic-fails")
  void eachStepOfQosTwoSurvivesAKill() throws Exception {
    String sender = freshName();
    Wire in = open().connect(0, 0, sender);
    Wire out = open().connect(0, 0, root);
    out.write(0x82, bytes(0, 1), string(heat), bytes(2));
    out.expect("9003000102");
    in.write(0x34, string(heat), bytes(0, 1), utf8("released"));
    in.write(0x34, string(heat), bytes(0, 2), utf8("unanswered"));
    in.expect("5002000150020002");
    in.write(0x62, bytes(0, 1));
    in.expect("70020001");
    byte[] released = out.read(0x34).packetId();
    byte[] unanswered = out.read(0x34).packetId();
    out.write(0x50, released);
    out.read(0x62);
    broker.kill();
    broker.start();

    in = open().resume(sender);
    in.write(0x3C, string(heat), bytes(0, 2), utf8("unanswered"));
    in.write(0x34, string(heat), bytes(0, 1), utf8("new under a freed ID"));
    in.expect("5002000250020001");
    out = open().resume(root);
    assertEquals(ByteBuffer.wrap(released), out.read(0x62).rest());
    Wire.Packet again = out.read(0x3C);
    assertTrue(again.endsWith("unanswered"));
    assertArrayEquals(unanswered, again.packetId());
    assertTrue(out.read(0x34).endsWith("new under a freed ID"));
    out.ping();
  }
}
