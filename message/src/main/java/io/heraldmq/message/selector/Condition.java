package io.heraldmq.message.selector;

import org.jspecify.annotations.Nullable;

/** An expression that is true, false or unknown. */
interface Condition extends Expression {
  @Override
  @Nullable Boolean evaluate(Evaluation evaluation);

  static Condition not(Expression operand) {
    return evaluation -> operand.evaluate(evaluation) instanceof Boolean truth ? !truth : null;
  }
}
