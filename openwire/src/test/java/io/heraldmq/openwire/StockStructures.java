package io.heraldmq.openwire;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.TransactionId;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.activemq.util.ByteSequence;

/**
 * Copies Herald's records into the stock client's classes. Fields are matched by name, not by their
 * place in a frame, so two that the codec confuses in both directions still show.
 */
final class StockStructures {
  private static final Map<Object, String> CLASSES =
      Map.ofEntries(
          Map.entry(Destination.Kind.QUEUE, "ActiveMQQueue"),
          Map.entry(Destination.Kind.TOPIC, "ActiveMQTopic"),
          Map.entry(Destination.Kind.TEMPORARY_QUEUE, "ActiveMQTempQueue"),
          Map.entry(Destination.Kind.TEMPORARY_TOPIC, "ActiveMQTempTopic"),
          Map.entry(BodyType.NONE, "ActiveMQMessage"),
          Map.entry(BodyType.BYTES, "ActiveMQBytesMessage"),
          Map.entry(BodyType.MAP, "ActiveMQMapMessage"),
          Map.entry(BodyType.OBJECT, "ActiveMQObjectMessage"),
          Map.entry(BodyType.STREAM, "ActiveMQStreamMessage"),
          Map.entry(BodyType.TEXT, "ActiveMQTextMessage"),
          Map.entry(BodyType.BLOB, "ActiveMQBlobMessage"),
          Map.entry(WireMessageId.class, "MessageId"),
          Map.entry(TransactionId.Local.class, "LocalTransactionId"),
          Map.entry(TransactionId.Xa.class, "XATransactionId"));

  private static final Map<String, String> FIELDS =
      """
      BrokerInfo.peers peerBrokerInfos
      BrokerSubscriptionInfo.subscriptions subscriptionInfos
      Blob.url remoteBlobUrl
      ConnectionError.failure exception
      ConsumerId.number value
      ConsumerId.session sessionId
      DataArrayResponse.transactions data
      Destination.name physicalName
      DestinationInfo.operation operationType
      DestinationInfo.timeoutMillis timeout
      ExceptionResponse.failure exception
      Local.number value
      Message.properties marshalledProperties
      Message.redeliveryCount redeliveryCounter
      MessageAck.type ackType
      MessageId.producer producerId
      MessageId.sequence producerSequenceId
      MessageId.text textView
      MessagePull.timeoutMillis timeout
      ProducerAck.sizeBytes size
      ProducerId.number value
      ProducerId.session sessionId
      RemoveInfo.target objectId
      SessionId.number value
      WireMessage.groupFirstForConsumer JMSXGroupFirstForConsumer
      WireMessage.receivedByBridge recievedByDFBridge
      Xa.branch branchQualifier
      Xa.globalId globalTransactionId
      """
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

  private static final List<String> SET_ELSEWHERE =
      List.of(
          "Destination.kind",
          "Message.bodyType",
          "Message.id",
          "Message.subject",
          "Message.envelope",
          "WireMessage.brokerSequenceId");
  private static final List<String> FLATTENED =
      List.of("WireMessage.message", "Message.blob", "WireMessageId.id");

  private StockStructures() {}

  static Object of(Object record) throws ReflectiveOperationException {
    Object kind =
        record instanceof WireMessage wire
            ? wire.message().bodyType()
            : record instanceof Destination destination ? destination.kind() : record.getClass();
    String name = CLASSES.getOrDefault(kind, record.getClass().getSimpleName());
    Object stock =
        Class.forName("org.apache.activemq.command." + name).getConstructor().newInstance();
    copy(record, stock);
    if (record instanceof WireMessage wire) {
      set(stock, "messageId", wire.id());
    }
    return stock;
  }

  private static void copy(Object record, Object stock) throws ReflectiveOperationException {
    for (RecordComponent part : record.getClass().getRecordComponents()) {
      String name = record.getClass().getSimpleName() + "." + part.getName();
      Object value = part.getAccessor().invoke(record);
      if (value != null && FLATTENED.contains(name)) {
        copy(value, stock);
      } else if (!SET_ELSEWHERE.contains(name) && !FLATTENED.contains(name)) {
        boolean absent = List.of().equals(value) && !(record instanceof DataArrayResponse);
        if (!absent) {
          set(stock, FIELDS.getOrDefault(name, part.getName()), value);
        }
      }
    }
  }

  private static void set(Object stock, String field, Object value)
      throws ReflectiveOperationException {
    Method setter =
        Arrays.stream(stock.getClass().getMethods())
            .filter(method -> method.getName().equalsIgnoreCase("set" + field))
            // Where an ID has two, the one that takes text parses a whole ID.
            .min(Comparator.comparing(method -> method.getParameterTypes()[0] == String.class))
            .orElseThrow(() -> new AssertionError(stock.getClass() + " has no " + field));
    setter.invoke(stock, convert(value, setter.getParameterTypes()[0]));
  }

  private static Object convert(Object value, Class<?> wanted) throws ReflectiveOperationException {
    if (value instanceof List<?> list) {
      Object array = Array.newInstance(wanted.getComponentType(), list.size());
      for (int i = 0; i < list.size(); i++) {
        Array.set(array, i, convert(list.get(i), wanted.getComponentType()));
      }
      return array;
    } else if (value instanceof RemoveInfo.Target target) {
      return convert(target.id(), org.apache.activemq.command.ConnectionId.class);
    } else if (value instanceof Failure failure) {
      var thrown =
          Class.forName(failure.className())
              .asSubclass(Throwable.class)
              .getConstructor(String.class)
              .newInstance(failure.message());
      thrown.setStackTrace(new StackTraceElement[0]);
      return thrown.initCause((Throwable) convert(failure.cause(), wanted));
    } else if (value instanceof Record) {
      return of(value);
    } else if (value instanceof Enum<?> constant) {
      return code(constant);
    } else if (value instanceof String text && wanted != String.class) {
      return wanted.getConstructor(String.class).newInstance(text);
    } else if (value instanceof byte[] bytes && wanted == ByteSequence.class) {
      return new ByteSequence(bytes);
    }
    return value;
  }

  private static Object code(Enum<?> constant) throws ReflectiveOperationException {
    String owner = constant.getDeclaringClass().getEnclosingClass().getSimpleName();
    String suffix =
        switch (owner) {
          case "MessageAck" -> "_ACK_TYPE";
          case "DestinationInfo" -> "_OPERATION_TYPE";
          default -> "";
        };
    return Class.forName("org.apache.activemq.command." + owner)
        .getField(constant.name() + suffix)
        .get(null);
  }
}
