package io.heraldmq.message.selector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of operators of one precedence, kept flat so that its length costs no stack. */
record Arithmetic(Expression first, List<Step> steps) implements Expression {
  /** The operator is one of {@code + - * / %}. */
  record Step(char operator, Expression operand) {}

  static Expression negate(Expression operand) {
    return evaluation -> {
      Object value = operand.evaluate(evaluation);
      if (value instanceof Float number) {
        return -number;
      }
      return value instanceof Number number ? apply(-1L, '*', number) : null;
    };
  }

  static boolean isInteger(Number number) {
    return !(number instanceof Double || number instanceof Float);
  }

  /** The text of a string, number, character or boolean, and otherwise null. */
  static @Nullable String textOf(@Nullable Object value) {
    return value instanceof Comparable<?> ? value.toString() : null;
  }

  @Override
  public @Nullable Object evaluate(Evaluation evaluation) {
    Object start = first.evaluate(evaluation);
    if (start instanceof String text) {
      return join(text, evaluation);
    }
    if (!(start instanceof Number result)) {
      return null;
    }
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (!(step.operand().evaluate(evaluation) instanceof Number operand)) {
        return null;
      }
      result = apply(result, step.operator(), operand);
    }
    return result;
  }

  private @Nullable String join(String start, Evaluation evaluation) {
    evaluation.spend(start.length());
    var joined = new StringBuilder(start);
    for (Step step : steps) {
      String text = textOf(step.operand().evaluate(evaluation));
      if (step.operator() != '+' || text == null) {
        return null;
      }
      evaluation.spend(text.length());
      joined.append(text);
    }
    return joined.toString();
  }

  private static Number apply(Number left, char operator, Number right) {
    boolean staysWhole = operator != '/' && (operator != '%' || right.longValue() != 0);
    if (staysWhole && isInteger(left) && isInteger(right)) {
      return onLongs(left.longValue(), operator, right.longValue());
    }
    return onDoubles(left.doubleValue(), operator, right.doubleValue());
  }

  private static long onLongs(long left, char operator, long right) {
    return switch (operator) {
      case '+' -> left + right;
      case '-' -> left - right;
      case '*' -> left * right;
      default -> left % right;
    };
  }

  private static double onDoubles(double left, char operator, double right) {
    return switch (operator) {
      case '+' -> left + right;
      case '-' -> left - right;
      case '*' -> left * right;
      case '/' -> left / right;
      default -> left % right;
    };
  }
}
