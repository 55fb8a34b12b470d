package io.heraldmq.engine;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.engine.config.TimeStamping;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TransactionId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks an arriving message, and gives it what the broker adds. */
final class Intake {
  private static final String USER_ID = "JMSXUserID";

  private Intake() {}

  static Message stamp(
      Core core, Message sent, Identity sender, @Nullable TransactionId transaction)
      throws Refusal {
    try {
      MessageProperties.validate(sent.properties());
    } catch (MalformedPropertiesException e) {
      throw new Refusal(
          Refusal.Kind.INVALID_MESSAGE,
          "The message's properties cannot be read: " + e.getMessage());
    }
    EngineConfig config = core.config;
    long nowMillis = core.clock.epochMillis();
    Message.Builder message =
        sent.toBuilder().brokerInTime(nowMillis).originalTransactionId(transaction);
    if (config.populateUserId()) {
      message
          .userId(sender.name())
          .properties(MessageProperties.without(sent.properties(), Set.of(USER_ID)));
    }
    if (config.forcePersistent() != null) {
      message.persistent(config.forcePersistent());
    }
    if (config.timeStamping() != null && sent.timestamp() > 0 && sent.brokerPath().isEmpty()) {
      restamp(config.timeStamping(), sent, nowMillis, message);
    }
    return message.build();
  }

  private static void restamp(
      TimeStamping rule, Message sent, long nowMillis, Message.Builder message) {
    long lifeMillis =
        sent.expiration() > 0 ? sent.expiration() - sent.timestamp() : rule.defaultLifeMillis();
    if (rule.maxLifeMillis() > 0) {
      lifeMillis = Math.min(lifeMillis, rule.maxLifeMillis());
    }
    if (!rule.futureOnly() || nowMillis + lifeMillis > sent.expiration()) {
      message.timestamp(nowMillis);
      if (lifeMillis > 0) {
        message.expiration(nowMillis + lifeMillis);
      }
    }
  }
}
