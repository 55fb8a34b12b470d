package io.heraldmq.engine;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.engine.config.TimeStamping;
import io.heraldmq.message.Destination;
import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.TransactionId;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks an arriving message, and gives it what the broker adds. */
final class Intake {
  private static final String USER_ID = "JMSXUserID";

  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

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
    checkNames(sent);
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

  static void checkNames(Message sent) throws Refusal {
    checkName(sent.destination(), Refusal.Kind.INVALID_DESTINATION);
    checkName(sent.replyTo(), Refusal.Kind.INVALID_MESSAGE);
    checkName(sent.originalDestination(), Refusal.Kind.INVALID_MESSAGE);
  }

  /**
   * The stock client trims a name, and reads what follows a ? as options. If either fails, it loses
   * its connection at each delivery of the message.
   */
  private static void checkName(@Nullable Destination destination, Refusal.Kind kind)
      throws Refusal {
    if (destination == null) {
      return;
    }
    String name = destination.name();
    int options = name.indexOf('?');
    if (destination.isComposite()
        ? destination.parts().stream().anyMatch(Intake::isBlank)
        : isBlank(destination)) {
      throw new Refusal(kind, "The message names a destination that has no name");
    } else if (options >= 0 && STRAY_PERCENT.matcher(name).find(options)) {
      throw new Refusal(kind, "After a ? in a destination's name, each % needs two hex digits");
    }
  }

  private static boolean isBlank(Destination destination) {
    return destination.name().trim().isBlank();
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
