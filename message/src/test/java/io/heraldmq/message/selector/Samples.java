package io.heraldmq.message.selector;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerId;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.filter.NonCachedMessageEvaluationContext;
import org.apache.activemq.selector.SelectorParser;
import org.apache.activemq.util.ByteSequence;

/** Messages to select from, and the verdicts of Herald and of the stock client. */
final class Samples {
  enum Verdict {
    TRUE,
    FALSE,
    UNKNOWN,
    REFUSED,
    THROWS
  }

  private Samples() {}

  static Message message(Map<String, ?> properties) {
    return Message.builder(new MessageId(new ProducerId("ID:c", 1, 2), 3), Destination.queue("q"))
        .properties(MessageProperties.encode(properties))
        .build();
  }

  static boolean selects(String selector, Map<String, ?> properties)
      throws InvalidSelectorException {
    return Selector.parse(selector).matches(message(properties), 0);
  }

  static Verdict herald(String selector, Map<String, ?> properties) {
    String negation =
        selector.replaceFirst("^(" + Selector.CONVERT_STRINGS_PREFIX + ")?", "$0NOT (");
    try {
      if (selects(selector, properties)) {
        return Verdict.TRUE;
      }
      return selects(negation + ")", properties) ? Verdict.FALSE : Verdict.UNKNOWN;
    } catch (InvalidSelectorException e) {
      return Verdict.REFUSED;
    }
  }

  static Verdict stock(String selector, Map<String, ?> properties) {
    var message = new ActiveMQMessage();
    message.setMarshalledProperties(new ByteSequence(MessageProperties.encode(properties)));
    var context = new NonCachedMessageEvaluationContext();
    context.setMessageReference(message);
    // Its cache confuses a selector with the same one after the prefix.
    SelectorParser.clearCache();
    try {
      Object result = SelectorParser.parse(selector).evaluate(context);
      return result == null ? Verdict.UNKNOWN : (Boolean) result ? Verdict.TRUE : Verdict.FALSE;
    } catch (jakarta.jms.InvalidSelectorException e) {
      return Verdict.REFUSED;
    } catch (jakarta.jms.JMSException | RuntimeException e) {
      return Verdict.THROWS;
    }
  }

  static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Up to {@code most} choices in a row. */
  static String several(Random random, int most, String... choices) {
    return Stream.generate(() -> pick(random, choices))
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining());
  }
}
