package io.heraldmq.message.selector;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The regular expression that a function is given. A literal one is compiled once. */
final class RegexArgument {
  private static final long COMPILE_STEPS_PER_CHAR = 100;

  private final Expression source;
  private final @Nullable MeteredRegex literal;

  RegexArgument(Operand operand) throws InvalidSelectorException {
    source = operand.expression();
    try {
      literal =
          source instanceof Constant constant && constant.value() instanceof String regex
              ? new MeteredRegex(regex)
              : null;
    } catch (PatternSyntaxException e) {
      // The description may quote the expression, and the error may end in a log or a header.
      String cause = e.getDescription().replaceAll("\\P{Print}", "?");
      throw operand.refusal("bad regular expression: " + cause);
    }
  }

  /** Runs a search of the text. The result is null if the message gives no usable expression. */
  <T> @Nullable T search(String text, Evaluation evaluation, Function<Matcher, T> search) {
    MeteredRegex regex = literal != null ? literal : compile(evaluation);
    if (regex == null) {
      return null;
    }
    try {
      return search.apply(regex.matcher(text, evaluation));
    } catch (StackOverflowError e) {
      // The matcher recurses once for each repetition of a group.
      throw new Evaluation.TooCostly();
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // A replacement names a group that does not exist.
      return null;
    }
  }

  private @Nullable MeteredRegex compile(Evaluation evaluation) {
    String regex = Arithmetic.textOf(source.evaluate(evaluation));
    if (regex == null) {
      return null;
    }
    evaluation.spend(COMPILE_STEPS_PER_CHAR * regex.length());
    try {
      return new MeteredRegex(regex);
    } catch (PatternSyntaxException e) {
      return null;
    }
  }
}
