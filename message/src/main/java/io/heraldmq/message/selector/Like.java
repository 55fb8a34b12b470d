package io.heraldmq.message.selector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@code LIKE}. It only ever returns to the latest {@code %}, so it is never exponential. */
final class Like implements Condition {
  static final int NO_ESCAPE = -1;

  private static final int ANY_ONE = -2;
  private static final int ANY_RUN = -3;

  private final Expression operand;
  private final int[] pattern;

  Like(Expression operand, String text, int escape) {
    this.operand = operand;
    int[] points = text.codePoints().toArray();
    int length = 0;
    for (int i = 0; i < points.length; i++) {
      int point = points[i];
      // As in ActiveMQ, an escape before an ordinary character is not an escape.
      if (point == escape && i + 1 < points.length && isSpecial(points[i + 1], escape)) {
        points[length++] = points[++i];
      } else {
        points[length++] = point == '%' ? ANY_RUN : point == '_' ? ANY_ONE : point;
      }
    }
    pattern = Arrays.copyOf(points, length);
  }

  private static boolean isSpecial(int point, int escape) {
    return point == '%' || point == '_' || point == escape;
  }

  @Override
  public @Nullable Boolean evaluate(Evaluation evaluation) {
    Object value = operand.evaluate(evaluation);
    if (value == null) {
      return null;
    }
    return value instanceof String text && matches(text, evaluation);
  }

  private boolean matches(String text, Evaluation evaluation) {
    int next = 0;
    int at = 0;
    int afterRun = -1;
    int runEnd = 0;
    while (at < text.length()) {
      int point = text.codePointAt(at);
      if (next < pattern.length && pattern[next] == ANY_RUN) {
        afterRun = ++next;
        runEnd = at;
        if (afterRun == pattern.length) {
          return true;
        }
      } else if (next < pattern.length && (pattern[next] == point || pattern[next] == ANY_ONE)) {
        next++;
        at += Character.charCount(point);
      } else if (afterRun < 0) {
        return false;
      } else {
        evaluation.spend(next - afterRun);
        runEnd += Character.charCount(text.codePointAt(runEnd));
        at = runEnd;
        next = afterRun;
      }
    }
    while (next < pattern.length && pattern[next] == ANY_RUN) {
      next++;
    }
    return next == pattern.length;
  }
}
