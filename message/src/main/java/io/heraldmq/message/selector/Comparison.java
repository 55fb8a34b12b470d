package io.heraldmq.message.selector;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

record Comparison(Expression left, Relation relation, Expression right, boolean convertStrings)
    implements Condition {
  @Override
  public @Nullable Boolean evaluate(Evaluation evaluation) {
    return relation.test(left.evaluate(evaluation), right.evaluate(evaluation), convertStrings);
  }

  @Override
  public LongStream lowerBounds(String property) {
    return switch (relation) {
      case GREATER -> integer(left, property, right);
      case LESS -> integer(right, property, left);
      case GREATER_OR_EQUAL -> predecessor(integer(left, property, right));
      case LESS_OR_EQUAL -> predecessor(integer(right, property, left));
      case EQUAL -> LongStream.empty();
    };
  }

  private static LongStream integer(Expression greater, String property, Expression lesser) {
    return greater.equals(new Identifier(property))
            && lesser instanceof Constant constant
            && constant.value() instanceof Long bound
        ? LongStream.of(bound)
        : LongStream.empty();
  }

  private static LongStream predecessor(LongStream bounds) {
    return bounds.filter(bound -> bound > Long.MIN_VALUE).map(bound -> bound - 1);
  }
}
