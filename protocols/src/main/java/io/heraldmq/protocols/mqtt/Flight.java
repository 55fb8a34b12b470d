package io.heraldmq.protocols.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.engine.Ack;
import io.heraldmq.message.MessageId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A message above QoS 0 from its dispatch until the client has done with its packet ID. */
final class Flight {
  enum Stage {
    /** An earlier connection sent it. It keeps its packet ID for when the message comes again. */
    RESERVED,
    /** It waits in the engine's outbox. */
    DISPATCHED,
    SENT,
    /** At QoS 2: the message is consumed, and the client has yet to answer the PUBREL. */
    RELEASED
  }

  final int packetId;
  final int qos;
  Stage stage;

  /** Whether the session has a note of it. */
  boolean noted;

  /** Whether an earlier connection had it. */
  boolean resumed;

  /** These two are null for one that the session restored, until its message comes again. */
  @Nullable Subscription subscription;

  Ack.@Nullable Ref delivery;

  Flight(int packetId, int qos, Stage stage) {
    this.packetId = packetId;
    this.qos = qos;
    this.stage = stage;
  }

  /** Names a message of one subscription, on any connection and in few bytes. */
  static UUID keyOf(Subscription subscription, MessageId id) {
    String name = subscription.filter.text() + '\0' + id.producer() + ':' + id.sequence();
    return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
  }
}
