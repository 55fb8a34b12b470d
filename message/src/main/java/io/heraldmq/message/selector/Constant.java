package io.heraldmq.message.selector;

import org.jspecify.annotations.Nullable;

record Constant(@Nullable Object value) implements Expression {
  @Override
  public @Nullable Object evaluate(Evaluation evaluation) {
    return value;
  }
}
