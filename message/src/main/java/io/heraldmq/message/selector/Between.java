package io.heraldmq.message.selector;

import org.jspecify.annotations.Nullable;

/**
 * {@code BETWEEN} or, if {@code outside}, {@code NOT BETWEEN}. One is not the other's negation:
 * both are false for a value of another type.
 */
record Between(
    Expression operand, boolean outside, Expression low, Expression high, boolean convertStrings)
    implements Condition {
  @Override
  public @Nullable Boolean evaluate(Evaluation evaluation) {
    Object value = operand.evaluate(evaluation);
    Relation toLow = outside ? Relation.LESS : Relation.GREATER_OR_EQUAL;
    Boolean first = toLow.test(value, low.evaluate(evaluation), convertStrings);
    if (first != null && first == outside) {
      return first;
    }
    Relation toHigh = outside ? Relation.GREATER : Relation.LESS_OR_EQUAL;
    Boolean second = toHigh.test(value, high.evaluate(evaluation), convertStrings);
    return (second == null || second == outside) ? second : first;
  }
}
