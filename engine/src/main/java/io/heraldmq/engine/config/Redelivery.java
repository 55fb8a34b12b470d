package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Retries by the broker of the queue messages that consumers gave up on.
 *
 * @param rules the most specific applies
 * @param deadLetterWithoutRule if false, poison on a queue that has no rule is dropped
 * @param deadLetterAfterLastTry if false, a message that has used up its tries is dropped
 */
public record Redelivery(
    List<Rule> rules, boolean deadLetterWithoutRule, boolean deadLetterAfterLastTry) {
  public static final Redelivery NONE = new Redelivery(List.of(), true, true);

  /**
   * The first retry waits the initial delay. Each later one waits the plain delay or, if the
   * multiplier is above 1, that many times the one before.
   *
   * @param maxTries negative for no end
   * @param maxDelayMillis negative for no bound
   * @param jitter the fraction by which a delay may be randomly longer or shorter
   */
  public record Rule(
      DestinationPattern queues,
      int maxTries,
      long initialDelayMillis,
      long delayMillis,
      double multiplier,
      long maxDelayMillis,
      double jitter) {
    /** The delay after so many earlier retries, before jitter. */
    public long delayAfter(int tries) {
      double first = initialDelayMillis > 0 ? initialDelayMillis : delayMillis / multiplier;
      double later = multiplier > 1 ? first * Math.pow(multiplier, tries) : delayMillis;
      long delay = tries == 0 ? initialDelayMillis : (long) Math.min(later, Long.MAX_VALUE / 4.0);
      return maxDelayMillis < 0 ? delay : Math.min(delay, maxDelayMillis);
    }
  }

  public Optional<Rule> ruleFor(Destination queue) {
    return rules.stream()
        .filter(rule -> rule.queues().matches(queue))
        .min(Comparator.comparing(Rule::queues, DestinationPattern.MOST_SPECIFIC_FIRST));
  }
}
