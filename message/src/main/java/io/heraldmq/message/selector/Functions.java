package io.heraldmq.message.selector;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The functions that ActiveMQ adds to the selector language. */
final class Functions {
  private Functions() {}

  static Expression call(Token name, List<Operand> arguments) throws InvalidSelectorException {
    List<Expression> values = arguments.stream().map(Operand::expression).toList();
    return switch (name.text().toUpperCase(Locale.ROOT)) {
      case "REGEX" -> {
        requireCount(name, values, 2, 2);
        yield regex(new RegexArgument(arguments.get(0)), values.get(1));
      }
      case "REPLACE" -> {
        requireCount(name, values, 3, 3);
        yield replace(values.get(0), new RegexArgument(arguments.get(1)), values.get(2));
      }
      case "SPLIT" -> {
        requireCount(name, values, 2, 3);
        Expression limit = values.size() == 3 ? values.get(2) : new Constant(0L);
        yield split(values.get(0), new RegexArgument(arguments.get(1)), limit);
      }
      case "INLIST" -> {
        requireCount(name, values, 2, 2);
        yield inList(values.get(0), values.get(1));
      }
      case "MAKELIST" -> makeList(values);
      default -> throw name.refusal("unknown function " + name.description());
    };
  }

  private static void requireCount(Token name, List<Expression> values, int least, int most)
      throws InvalidSelectorException {
    if (values.size() < least || values.size() > most) {
      String count = least == most ? "" + least : least + " or " + most;
      throw name.refusal(name.text() + " takes " + count + " arguments, not " + values.size());
    }
  }

  // As in ActiveMQ, REGEX is false for a missing value and not unknown.
  private static Condition regex(RegexArgument regex, Expression subject) {
    return evaluation -> {
      String text = Arithmetic.textOf(subject.evaluate(evaluation));
      return text != null && Boolean.TRUE.equals(regex.search(text, evaluation, Matcher::find));
    };
  }

  private static Expression replace(Expression subject, RegexArgument regex, Expression with) {
    return evaluation ->
        subject.evaluate(evaluation) instanceof String text
                && with.evaluate(evaluation) instanceof String replacement
            ? regex.search(text, evaluation, found -> replaceAll(found, replacement, evaluation))
            : null;
  }

  private static String replaceAll(Matcher matcher, String replacement, Evaluation evaluation) {
    var result = new StringBuilder();
    while (matcher.find()) {
      evaluation.spend(replacement.length());
      matcher.appendReplacement(result, replacement);
    }
    return matcher.appendTail(result).toString();
  }

  private static Expression split(Expression subject, RegexArgument regex, Expression limit) {
    return evaluation ->
        subject.evaluate(evaluation) instanceof String text
                && limit.evaluate(evaluation) instanceof Number most
            ? regex.search(text, evaluation, found -> parts(text, found, most.longValue()))
            : null;
  }

  // String.split's rules. Pattern.split makes a matcher of its own, which would not be metered.
  private static List<String> parts(String text, Matcher separator, long limit) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while ((limit <= 0 || parts.size() < limit - 1) && separator.find()) {
      if (separator.end() > 0) {
        parts.add(text.substring(start, separator.start()));
        start = separator.end();
      }
    }
    parts.add(text.substring(start));
    while (limit == 0 && start > 0 && !parts.isEmpty() && parts.get(parts.size() - 1).isEmpty()) {
      parts.remove(parts.size() - 1);
    }
    return parts;
  }

  private static Condition inList(Expression list, Expression candidate) {
    return evaluation -> {
      if (!(list.evaluate(evaluation) instanceof List<?> elements)) {
        return null;
      }
      Object wanted = candidate.evaluate(evaluation);
      for (Object element : elements) {
        if (Boolean.TRUE.equals(Relation.EQUAL.test(element, wanted, false))) {
          return true;
        }
      }
      return false;
    };
  }

  private static Expression makeList(List<Expression> values) {
    return evaluation -> {
      List<@Nullable Object> elements = new ArrayList<>(values.size());
      values.forEach(value -> elements.add(value.evaluate(evaluation)));
      return elements;
    };
  }
}
