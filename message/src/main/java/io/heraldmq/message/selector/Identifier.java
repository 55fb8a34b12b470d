package io.heraldmq.message.selector;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Message;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A header or, by any other name, a property. */
record Identifier(String name) implements Expression {
  @Override
  public @Nullable Object evaluate(Evaluation evaluation) {
    Message message = evaluation.message();
    return switch (name) {
      case "JMSMessageID" -> message.id().toString();
      case "JMSCorrelationID" -> message.correlationId();
      case "JMSType" -> message.type();
      case "JMSDestination" ->
          requireNonNullElse(message.originalDestination(), message.destination()).toString();
      case "JMSReplyTo" -> Objects.toString(message.replyTo(), null);
      case "JMSDeliveryMode" -> message.persistent() ? "PERSISTENT" : "NON_PERSISTENT";
      case "JMSPriority" -> message.priority();
      case "JMSTimestamp" -> message.timestamp();
      case "JMSExpiration" -> message.expiration();
      case "JMSRedelivered" -> evaluation.redeliveryCount() > 0;
      case "JMSXDeliveryCount" -> evaluation.redeliveryCount() + 1L;
      case "JMSXGroupID" -> message.groupId();
      case "JMSXGroupSeq" -> message.groupSequence();
      case "JMSXUserID" -> message.userId() != null ? message.userId() : evaluation.property(name);
      case "JMSXProducerTXID" -> Objects.toString(message.originalTransactionId(), null);
      case "JMSActiveMQBrokerInTime" -> message.brokerInTime();
      // ActiveMQ prints an absent path, and NOT LIKE '%broker%' relies on its being text.
      case "JMSActiveMQBrokerPath" ->
          message.brokerPath().isEmpty() ? "null" : message.brokerPath().toString();
      // These two are set on delivery, which follows selection.
      case "JMSActiveMQBrokerOutTime" -> 0L;
      case "JMSXGroupFirstForConsumer" -> false;
      default -> evaluation.property(name);
    };
  }

  /** Reads it where a condition belongs. Any value but a boolean is false there. */
  Condition asCondition() {
    return evaluation -> {
      Object value = evaluate(evaluation);
      return value == null ? null : Boolean.TRUE.equals(value);
    };
  }
}
