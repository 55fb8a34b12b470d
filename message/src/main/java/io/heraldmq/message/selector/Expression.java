package io.heraldmq.message.selector;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A part of a parsed selector. */
interface Expression {
  /** Returns null for unknown, which includes an operation on the wrong type. */
  @Nullable Object evaluate(Evaluation evaluation);

  /** Numbers that the property must exceed for this to be true. */
  default LongStream lowerBounds(String property) {
    return LongStream.empty();
  }
}
