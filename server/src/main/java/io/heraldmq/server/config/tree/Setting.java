package io.heraldmq.server.config.tree;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An element or attribute, with the verdict of the reader that claimed it. */
public abstract sealed class Setting permits Attribute, Element {
  private final String name;
  private final String label;
  private final int line;
  private @Nullable Verdict verdict;
  private String reason = "";

  Setting(String name, String label, int line) {
    this.name = name;
    this.label = label;
    this.line = line;
  }

  /** Without any namespace prefix. */
  public String name() {
    return name;
  }

  public int line() {
    return line;
  }

  /**
   * Replaces any earlier verdict, except that a mistake stays one. Unless the verdict is {@code
   * HONOURED}, it also covers all that an element holds and that no reader claimed.
   */
  public void judge(Verdict verdict, String reason) {
    if (this.verdict != Verdict.INVALID) {
      this.verdict = verdict;
      this.reason = reason;
    }
  }

  String label() {
    return label;
  }

  void claim() {
    if (verdict == null) {
      verdict = Verdict.HONOURED;
    }
  }

  Optional<Finding> finding() {
    return Optional.ofNullable(verdict).map(given -> new Finding(line, given, label, reason));
  }

  <T> Optional<T> parse(String text, UnaryOperator<String> expand, Function<String, T> parser) {
    claim();
    try {
      return Optional.of(parser.apply(expand.apply(text).strip()));
    } catch (BadValueException e) {
      judge(Verdict.INVALID, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }
}
