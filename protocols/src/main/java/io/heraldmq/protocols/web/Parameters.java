package io.heraldmq.protocols.web;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TextBody;
import io.heraldmq.protocols.http.HttpError;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads the parameters of REST and Ajax requests. A bad one is an HttpError. */
final class Parameters {
  private static final int LONGEST_HEADER = 4_096;
  private static final long LONGEST_LIFE_MILLIS = 1L << 50;

  /** The sender puts its own in place of this. */
  private static final MessageId NO_ID = new MessageId(new ProducerId("", 0, 0), 0);

  private Parameters() {}

  static Destination destination(String name, Destination.Kind unlessPrefixed) {
    Destination destination =
        Destination.parse(name.replaceFirst("^channel://", "queue://"), unlessPrefixed);
    if (destination.name().isBlank() || destination.name().length() > LONGEST_HEADER) {
      throw new HttpError(400, "A destination needs a name of 1 to 4096 characters");
    }
    return destination;
  }

  /** One that is absent, negative or too long is the longest. */
  static long timeoutMillis(Map<String, String> parameters, String name, long longest) {
    long asked = number(name, parameters.get(name), Long.MIN_VALUE, Long.MAX_VALUE).orElse(-1);
    return asked < 0 ? longest : Math.min(asked, longest);
  }

  static Message withText(Message.Builder message, String text) {
    return message.bodyType(BodyType.TEXT).content(TextBody.encode(text)).build();
  }

  /** It has no body yet. Of {@code headers}, those that JMS does not define become properties. */
  static Message.Builder message(Destination destination, Map<String, String> headers) {
    Map<String, String> rest = new LinkedHashMap<>(headers);
    long nowMillis = System.currentTimeMillis();
    long lifeMillis = take(rest, "JMSTimeToLive", LONGEST_LIFE_MILLIS).orElse(0);
    long expiration = take(rest, "JMSExpiration", Long.MAX_VALUE).orElse(0);
    String replyTo = rest.remove("JMSReplyTo");
    Message.Builder message =
        Message.builder(NO_ID, destination)
            .timestamp(nowMillis)
            .expiration(lifeMillis > 0 ? nowMillis + lifeMillis : expiration)
            .persistent(isPersistent(rest.remove("JMSDeliveryMode")))
            .priority((byte) take(rest, "JMSPriority", 9).orElse(Message.DEFAULT_PRIORITY))
            .replyTo(replyTo == null ? null : destination(replyTo, Destination.Kind.QUEUE))
            .correlationId(takeText(rest, "JMSCorrelationID"))
            .type(takeText(rest, "JMSType"))
            .groupId(takeText(rest, "JMSXGroupID"))
            .groupSequence(
                (int)
                    number("JMSXGroupSeq", rest.remove("JMSXGroupSeq"), -1, Integer.MAX_VALUE)
                        .orElse(0));
    if (rest.keySet().stream().anyMatch(name -> name.length() > LONGEST_HEADER)) {
      throw new HttpError(400, "A property's name may have " + LONGEST_HEADER + " characters");
    }
    return message.properties(rest.isEmpty() ? null : MessageProperties.encode(rest));
  }

  private static boolean isPersistent(@Nullable String mode) {
    return switch (mode == null ? "persistent" : mode.strip().toLowerCase(Locale.ROOT)) {
      case "persistent", "2" -> true;
      case "non-persistent", "non_persistent", "nonpersistent", "1" -> false;
      default -> throw new HttpError(400, "JMSDeliveryMode must be persistent or non-persistent");
    };
  }

  private static @Nullable String takeText(Map<String, String> rest, String name) {
    String text = rest.remove(name);
    if (text != null && text.length() > LONGEST_HEADER) {
      throw new HttpError(400, name + " may have " + LONGEST_HEADER + " characters");
    }
    return text;
  }

  private static OptionalLong take(Map<String, String> rest, String name, long most) {
    return number(name, rest.remove(name), 0, most);
  }

  private static OptionalLong number(String name, @Nullable String text, long least, long most) {
    if (text == null) {
      return OptionalLong.empty();
    } else if (!text.strip().matches("-?\\d{1,18}")) {
      throw new HttpError(400, name + " must be a whole number");
    }
    long number = Long.parseLong(text.strip());
    if (number < least || number > most) {
      throw new HttpError(400, name + " must be from " + least + " to " + most);
    }
    return OptionalLong.of(number);
  }
}
