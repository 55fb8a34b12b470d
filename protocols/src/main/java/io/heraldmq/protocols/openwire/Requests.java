package io.heraldmq.protocols.openwire;

import io.heraldmq.engine.Ack;
import io.heraldmq.engine.Client;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.Sharing;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.Failure;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.ProducerInfo;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.SharedName;
import io.heraldmq.openwire.WireMessageId;
import io.heraldmq.protocols.Admission;
import org.jspecify.annotations.Nullable;

/** Restates OpenWire commands in the engine's terms. */
public final class Requests {
  // The stock client has no acknowledgement for this, and sends poison with these words.
  private static final String DUPLICATE_CAUSE = "Suppressing duplicate delivery on connection";

  private Requests() {}

  static Admission.Request admission(ConnectionInfo info) {
    return new Admission.Request(
        info.connectionId(),
        info.clientId(),
        info.faultTolerant(),
        info.userName(),
        info.password());
  }

  static ProducerDetails producer(ProducerInfo info) {
    return new ProducerDetails(info.producerId(), info.destination(), info.windowSize());
  }

  static ConsumerDetails consumer(ConsumerInfo info, String clientId) {
    SharedName shared = SharedName.parse(info.subscriptionName());
    return new ConsumerDetails(
        info.consumerId(),
        info.destination(),
        info.selector(),
        shared != null && shared.global() ? null : clientId,
        shared == null ? info.subscriptionName() : shared.name(),
        info.prefetchSize(),
        info.maximumPendingMessageLimit(),
        info.priority(),
        info.browser(),
        info.noLocal(),
        info.exclusive(),
        info.retroactive(),
        shared == null ? Sharing.NONE : shared.durable() ? Sharing.DURABLE : Sharing.TRANSIENT);
  }

  public static Ack ack(MessageAck ack) {
    String cause = ack.poisonCause() == null ? null : ack.poisonCause().toString();
    Ack.Type type =
        switch (ack.type()) {
          case DELIVERED -> Ack.Type.RECEIVED;
          case STANDARD -> Ack.Type.CONSUMED;
          case INDIVIDUAL, UNMATCHED -> Ack.Type.CONSUMED_ONE;
          case REDELIVERED -> Ack.Type.RETRIED;
          case EXPIRED -> Ack.Type.EXPIRED;
          case POISON -> isDuplicate(ack.poisonCause()) ? Ack.Type.DUPLICATE : Ack.Type.POISON;
        };
    Ack.Ref first = ack.firstMessageId() == null ? null : ref(ack.firstMessageId());
    return new Ack(
        ack.consumerId(),
        type,
        first,
        ref(ack.lastMessageId()),
        ack.messageCount(),
        ack.transactionId(),
        cause);
  }

  static long lastSeen(RemoveInfo removal) {
    long last = removal.lastDeliveredSequenceId();
    return last == RemoveInfo.UNKNOWN ? Client.ALL_SEEN : last;
  }

  private static boolean isDuplicate(@Nullable Failure cause) {
    return cause != null && cause.message() != null && cause.message().startsWith(DUPLICATE_CAUSE);
  }

  private static Ack.Ref ref(WireMessageId id) {
    return new Ack.Ref(id.brokerSequenceId(), id.id());
  }
}
