package io.heraldmq.server.config.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One verdict on attributes or child elements that Herald knows by name and does not act on. */
public final class Rule {
  private final Verdict verdict;
  private final String reason;
  private final List<String> names;
  private final @Nullable String harmlessValue;

  private Rule(Verdict verdict, String reason, List<String> names, @Nullable String harmlessValue) {
    this.verdict = verdict;
    this.reason = reason;
    this.names = names;
    this.harmlessValue = harmlessValue;
  }

  /** Here and below, {@code names} are separated by white space. */
  public static Rule notNeeded(String names, String reason) {
    return of(Verdict.NOT_NEEDED, names, reason);
  }

  public static Rule warn(String names, String reason) {
    return of(Verdict.WARNED, names, reason);
  }

  /** The reason must say what to do. */
  public static Rule refuse(String names, String reason) {
    return of(Verdict.REFUSED, names, reason);
  }

  private static Rule of(Verdict verdict, String names, String reason) {
    return new Rule(verdict, reason, List.of(names.strip().split("\\s+")), null);
  }

  /** Spares an attribute whose value asks for what Herald does anyway. */
  public Rule unless(Object value) {
    return new Rule(verdict, reason, names, value.toString());
  }

  void applyTo(Element element) {
    for (String name : names) {
      if (harmlessValue != null && element.value(name, this::isHarmless).orElse(false)) {
        element.judgeAttribute(name, Verdict.NOT_NEEDED, "Herald behaves this way already");
      } else {
        element.judgeAttribute(name, verdict, reason);
      }
      element.children(name).forEach(child -> child.judge(verdict, reason));
    }
  }

  private boolean isHarmless(String value) {
    boolean isFlag = "true".equals(harmlessValue) || "false".equals(harmlessValue);
    return (isFlag ? String.valueOf(Values.flag(value)) : value).equalsIgnoreCase(harmlessValue);
  }
}
