package io.heraldmq.message.selector;

import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import java.util.OptionalLong;

/** A condition on a message's headers and properties. Immutable, so any thread may use it. */
public final class Selector {
  /** Starts a selector that compares text with numbers and booleans, as STOMP's headers need. */
  public static final String CONVERT_STRINGS_PREFIX = "convert_string_expressions:";

  private final String text;
  private final Expression condition;

  private Selector(String text, Expression condition) {
    this.text = text;
    this.condition = condition;
  }

  /** A blank selector selects every message. */
  public static Selector parse(String text) throws InvalidSelectorException {
    boolean convertStrings = text.startsWith(CONVERT_STRINGS_PREFIX);
    int start = convertStrings ? CONVERT_STRINGS_PREFIX.length() : 0;
    if (text.substring(start).isBlank()) {
      return new Selector(text, new Constant(true));
    }
    return new Selector(text, new Parser(new Lexer(text, start), convertStrings).selector());
  }

  /**
   * Never throws. A message that takes too much work to judge is not selected.
   *
   * @param redeliveryCount all of its failed deliveries, in place of the message's own count
   */
  public boolean matches(Message message, int redeliveryCount) {
    try {
      return Boolean.TRUE.equals(condition.evaluate(new Evaluation(message, redeliveryCount)));
    } catch (Evaluation.TooCostly | MalformedPropertiesException e) {
      return false;
    }
  }

  /** The selector as it was written. */
  public String text() {
    return text;
  }

  /**
   * A number that an integer property exceeds in every selected message. It is the largest that
   * follows from {@code property > N} and {@code property >= N}, alone or among the top-level ANDs.
   */
  public OptionalLong lowerBound(String property) {
    return condition.lowerBounds(property).max();
  }

  @Override
  public String toString() {
    return text;
  }
}
