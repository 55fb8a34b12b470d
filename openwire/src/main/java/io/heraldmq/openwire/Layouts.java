package io.heraldmq.openwire;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every structure, by its type code and by its class. */
final class Layouts {
  private static final List<Layout<?>> ALL =
      List.of(
          structure(
              WireFormatInfo.TYPE_CODE,
              WireFormatInfo.class,
              WireFormatInfo::read,
              WireFormatInfo::write),
          structure(2, BrokerInfo.class, BrokerInfo::read, BrokerInfo::write),
          structure(3, ConnectionInfo.class, ConnectionInfo::read, ConnectionInfo::write),
          structure(4, SessionInfo.class, SessionInfo::read, SessionInfo::write),
          structure(5, ConsumerInfo.class, ConsumerInfo::read, ConsumerInfo::write),
          structure(6, ProducerInfo.class, ProducerInfo::read, ProducerInfo::write),
          structure(7, TransactionInfo.class, TransactionInfo::read, TransactionInfo::write),
          structure(8, DestinationInfo.class, DestinationInfo::read, DestinationInfo::write),
          structure(
              9,
              RemoveSubscriptionInfo.class,
              RemoveSubscriptionInfo::read,
              RemoveSubscriptionInfo::write),
          structure(10, KeepAliveInfo.class, KeepAliveInfo::read, KeepAliveInfo::write),
          structure(11, ShutdownInfo.class, ShutdownInfo::read, ShutdownInfo::write),
          structure(12, RemoveInfo.class, RemoveInfo::read, RemoveInfo::write),
          structure(14, ControlCommand.class, ControlCommand::read, ControlCommand::write),
          structure(15, FlushCommand.class, FlushCommand::read, FlushCommand::write),
          structure(16, ConnectionError.class, ConnectionError::read, ConnectionError::write),
          structure(17, ConsumerControl.class, ConsumerControl::read, ConsumerControl::write),
          structure(18, ConnectionControl.class, ConnectionControl::read, ConnectionControl::write),
          structure(19, ProducerAck.class, ProducerAck::read, ProducerAck::write).since(3),
          structure(20, MessagePull.class, MessagePull::read, MessagePull::write).since(2),
          structure(21, MessageDispatch.class, MessageDispatch::read, MessageDispatch::write),
          structure(22, MessageAck.class, MessageAck::read, MessageAck::write),
          message(23, BodyType.NONE),
          message(24, BodyType.BYTES),
          message(25, BodyType.MAP),
          message(26, BodyType.OBJECT),
          message(27, BodyType.STREAM),
          message(28, BodyType.TEXT),
          message(29, BodyType.BLOB).since(3),
          structure(30, Response.class, Response::read, Response::write),
          structure(31, ExceptionResponse.class, ExceptionResponse::read, ExceptionResponse::write),
          structure(32, DataResponse.class, DataResponse::read, DataResponse::write),
          structure(33, DataArrayResponse.class, DataArrayResponse::read, DataArrayResponse::write),
          structure(34, IntegerResponse.class, IntegerResponse::read, IntegerResponse::write),
          structure(55, SubscriptionInfo.class, SubscriptionInfo::read, SubscriptionInfo::write),
          structure(
              90,
              MessageDispatchNotification.class,
              MessageDispatchNotification::read,
              MessageDispatchNotification::write),
          structure(
              91, NetworkBridgeFilter.class, NetworkBridgeFilter::read, NetworkBridgeFilter::write),
          structure(
                  92,
                  BrokerSubscriptionInfo.class,
                  BrokerSubscriptionInfo::read,
                  BrokerSubscriptionInfo::write)
              .since(12),
          destination(100, Destination.Kind.QUEUE),
          destination(101, Destination.Kind.TOPIC),
          destination(102, Destination.Kind.TEMPORARY_QUEUE),
          destination(103, Destination.Kind.TEMPORARY_TOPIC),
          structure(110, WireMessageId.class, WireMessageId::read, WireMessageId::write),
          id(111, TransactionId.Local.class, Names::readLocal, Names::writeLocal),
          id(112, TransactionId.Xa.class, Names::readXa, Names::writeXa),
          id(120, ConnectionId.class, ConnectionId::read, ConnectionId::write),
          id(121, SessionId.class, SessionId::read, SessionId::write),
          id(122, ConsumerId.class, Names::readConsumer, Names::writeConsumer),
          id(123, ProducerId.class, Names::readProducer, Names::writeProducer),
          id(124, BrokerId.class, BrokerId::read, BrokerId::write));

  private static final @Nullable Layout<?>[] BY_CODE = new Layout<?>[256];
  private static final Map<Object, Layout<?>> BY_VARIANT = new HashMap<>();

  static {
    for (Layout<?> layout : ALL) {
      BY_CODE[layout.code()] = layout;
      BY_VARIANT.put(layout.variant(), layout);
    }
  }

  private Layouts() {}

  static @Nullable Layout<?> withCode(int code) {
    return BY_CODE[code];
  }

  static Layout<?> of(Object value) {
    Object variant = value.getClass();
    if (value instanceof WireMessage wire) {
      variant = wire.message().bodyType();
    } else if (value instanceof Destination destination) {
      variant = destination.kind();
    }
    return requireNonNull(BY_VARIANT.get(variant));
  }

  private static <T> Layout<T> structure(
      int code,
      Class<T> type,
      Function<StructureReader, T> reader,
      BiConsumer<T, StructureWriter> writer) {
    return new Layout<>(code, 1, type, type, false, reader, writer);
  }

  private static <T> Layout<T> id(
      int code,
      Class<T> type,
      Function<StructureReader, T> reader,
      BiConsumer<T, StructureWriter> writer) {
    return new Layout<>(code, 1, type, type, true, reader, writer);
  }

  private static Layout<WireMessage> message(int code, BodyType body) {
    return new Layout<>(
        code,
        1,
        WireMessage.class,
        body,
        false,
        in -> WireMessage.read(body, in),
        WireMessage::write);
  }

  private static Layout<Destination> destination(int code, Destination.Kind kind) {
    return new Layout<>(
        code,
        1,
        Destination.class,
        kind,
        true,
        in -> Names.readDestination(kind, in),
        Names::writeDestination);
  }
}
