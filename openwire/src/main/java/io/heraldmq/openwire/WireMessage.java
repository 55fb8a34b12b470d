package io.heraldmq.openwire;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Blob;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message, with the fields that belong to one journey over the wire. {@link Message#subject} is
 * neither read nor written: an advisory's subject travels as the data structure.
 *
 * @param producerId the sender, which on a bridge is not the producer in the message's ID
 */
public record WireMessage(
    int commandId,
    boolean responseRequired,
    Message message,
    ProducerId producerId,
    @Nullable TransactionId transactionId,
    long brokerSequenceId,
    long brokerOutTime,
    @Nullable DataStructure dataStructure,
    @Nullable ConsumerId targetConsumerId,
    boolean groupFirstForConsumer,
    long arrival,
    boolean receivedByBridge,
    boolean droppable,
    List<String> cluster)
    implements Command {
  private static final Blob NO_BLOB = new Blob(null, null, false);

  /** As a producer sends it. */
  public static WireMessage send(
      int commandId,
      boolean responseRequired,
      Message message,
      @Nullable TransactionId transactionId) {
    return new WireMessage(
        commandId,
        responseRequired,
        message,
        message.id().producer(),
        transactionId,
        0,
        0,
        null,
        null,
        false,
        0,
        false,
        false,
        List.of());
  }

  /** As a broker puts it in a dispatch or an advisory. */
  public static WireMessage delivery(
      Message message,
      long brokerSequenceId,
      long brokerOutTime,
      @Nullable DataStructure dataStructure,
      boolean groupFirstForConsumer) {
    return new WireMessage(
        0,
        false,
        message,
        message.id().producer(),
        null,
        brokerSequenceId,
        brokerOutTime,
        dataStructure,
        null,
        groupFirstForConsumer,
        0,
        false,
        false,
        List.of());
  }

  public WireMessageId id() {
    return new WireMessageId(message.id(), brokerSequenceId);
  }

  static WireMessage read(BodyType bodyType, StructureReader in) {
    int commandId = in.int32();
    boolean responseRequired = in.flag();
    ProducerId producerId = in.cached(ProducerId.class);
    Destination destination = in.destination();
    TransactionId transactionId = in.cached(TransactionId.class);
    Destination originalDestination = in.cached(Destination.class);
    WireMessageId id = in.required(in.nested(WireMessageId.class), "message ID");
    Message.Builder message =
        Message.builder(id.id(), destination)
            .bodyType(bodyType)
            .originalDestination(originalDestination)
            .originalTransactionId(in.cached(TransactionId.class))
            .groupId(in.string())
            .groupSequence(in.int32())
            .correlationId(in.string())
            .persistent(in.flag())
            .expiration(in.int64())
            .priority(in.int8())
            .replyTo(in.nested(Destination.class))
            .timestamp(in.int64())
            .type(in.string())
            .content(in.bytes())
            .properties(in.bytes());
    DataStructure dataStructure = in.nested(DataStructure.class);
    ConsumerId targetConsumerId = in.cached(ConsumerId.class);
    message.compressed(in.flag()).redeliveryCount(in.int32()).brokerPath(in.brokerIds());
    long arrival = in.int64();
    message.userId(in.string());
    boolean receivedByBridge = in.flag();
    boolean droppable = in.has(2) && in.flag();
    List<String> cluster = in.has(3) ? in.brokerIds() : List.of();
    message.brokerInTime(in.has(3) ? in.int64() : 0);
    long brokerOutTime = in.has(3) ? in.int64() : 0;
    boolean groupFirstForConsumer = in.has(10) && in.flag();
    if (bodyType == BodyType.BLOB) {
      message.blob(new Blob(in.string(), in.string(), in.flag()));
    }
    return new WireMessage(
        commandId,
        responseRequired,
        message.build(),
        requireNonNullElse(producerId, id.id().producer()),
        transactionId,
        id.brokerSequenceId(),
        brokerOutTime,
        dataStructure,
        targetConsumerId,
        groupFirstForConsumer,
        arrival,
        receivedByBridge,
        droppable,
        cluster);
  }

  void write(StructureWriter out) {
    out.header(this);
    out.cached(producerId);
    out.cached(message.destination());
    out.cached(transactionId);
    out.cached(message.originalDestination());
    out.nested(id());
    out.cached(message.originalTransactionId());
    out.string(message.groupId());
    out.int32(message.groupSequence());
    out.string(message.correlationId());
    out.flag(message.persistent());
    out.int64(message.expiration());
    out.int8(message.priority());
    out.nested(message.replyTo());
    out.int64(message.timestamp());
    out.string(message.type());
    out.bytes(message.content());
    out.bytes(message.properties());
    out.nested(dataStructure);
    out.cached(targetConsumerId);
    out.flag(message.compressed());
    out.int32(message.redeliveryCount());
    out.brokerIds(message.brokerPath());
    out.int64(arrival);
    out.string(message.userId());
    out.flag(receivedByBridge);
    if (out.has(2)) {
      out.flag(droppable);
    }
    if (out.has(3)) {
      out.brokerIds(cluster);
      out.int64(message.brokerInTime());
      out.int64(brokerOutTime);
    }
    if (out.has(10)) {
      out.flag(groupFirstForConsumer);
    }
    if (message.bodyType() == BodyType.BLOB) {
      Blob blob = requireNonNullElse(message.blob(), NO_BLOB);
      out.string(blob.url());
      out.string(blob.mimeType());
      out.flag(blob.deletedByBroker());
    }
  }
}
