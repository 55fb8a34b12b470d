package io.heraldmq.message.selector;

import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A run of ANDs or of ORs, kept flat so that its length costs no stack. */
record Junction(boolean isOr, List<Expression> operands) implements Condition {
  @Override
  public @Nullable Boolean evaluate(Evaluation evaluation) {
    boolean unknown = false;
    for (int i = 0; i < operands.size(); i++) {
      if (!(operands.get(i).evaluate(evaluation) instanceof Boolean truth)) {
        unknown = true;
      } else if (truth == isOr) {
        return truth;
      }
    }
    return unknown ? null : !isOr;
  }

  @Override
  public LongStream lowerBounds(String property) {
    return isOr
        ? LongStream.empty()
        : operands.stream().flatMapToLong(operand -> operand.lowerBounds(property));
  }
}
