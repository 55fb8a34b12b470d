package io.heraldmq.message.selector;

import static java.util.stream.Collectors.joining;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A Java regular expression whose work is charged to an {@link Evaluation}.
 *
 * <p>Counting the characters read is not enough, because {@code (|)(|)(|)...} backtracks without
 * reading any. So an empty lookahead is put at every choice. It changes no match, but it asks the
 * text for its length, and that is counted too.
 */
final class MeteredRegex {
  private static final int MAX_CHARS = 4_096;
  private static final String TOLL = "(?=)";
  private static final int UNCOUNTED_WORK_PER_STEP = 100;

  private static final Pattern QUOTE_OR_ESCAPE =
      Pattern.compile("\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.", Pattern.DOTALL);
  private static final Pattern ELEMENT =
      Pattern.compile(
          """
          \\\\(?: [pPxN]\\{[^}]*} | c. | . )
          | (?<class> \\[ \\^? ]? )
          | (?<choice> \\|
              | \\( (?: \\? (?: <[=!] | <\\w+> | [=!>] | (?<on>[a-zA-Z]*) (?:-[a-zA-Z]*)? [:)] ) )?
              | (?: [?*+] | \\{ (?<repeats>\\d+) (?:,\\d*)? } ) [?+]? )
          | .
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private final Pattern pattern;
  private final long stepCost;

  /** Throws {@link PatternSyntaxException} for an expression that is malformed or unsupported. */
  MeteredRegex(String regex) {
    if (regex.length() > MAX_CHARS) {
      throw new PatternSyntaxException("It has more than " + MAX_CHARS + " characters", regex, -1);
    }
    // What follows relies on its being well formed.
    Pattern.compile(regex);
    var metered = new StringBuilder(TOLL);
    long mostRepeats = 0;
    int classDepth = 0;
    Matcher element = ELEMENT.matcher(withoutQuotes(regex));
    while (element.find()) {
      metered.append(element.group());
      if (element.group("class") != null) {
        classDepth++;
      } else if (classDepth > 0) {
        classDepth -= element.group().equals("]") ? 1 : 0;
      } else if (element.group("choice") != null) {
        metered.append(TOLL);
        if (element.group("on") != null && element.group("on").contains("x")) {
          throw new PatternSyntaxException("The (?x) flag is not supported", regex, -1);
        }
        if (element.group("repeats") != null) {
          mostRepeats = Math.max(mostRepeats, Long.parseLong(element.group("repeats")));
        }
      }
    }
    pattern = Pattern.compile(metered.toString());
    // Between two counts a matcher can cross the whole pattern, or repeat something empty.
    stepCost = 1 + (regex.length() + mostRepeats) / UNCOUNTED_WORK_PER_STEP;
  }

  Matcher matcher(String text, Evaluation evaluation) {
    // Only with transparent bounds does a lookahead ask for the length.
    return pattern.matcher(new MeteredText(text, evaluation, stepCost)).useTransparentBounds(true);
  }

  private static String withoutQuotes(String regex) {
    return QUOTE_OR_ESCAPE.matcher(regex).replaceAll(m -> Matcher.quoteReplacement(unquoted(m)));
  }

  private static String unquoted(MatchResult match) {
    String quoted = match.group(1);
    return quoted == null
        ? match.group()
        : quoted.codePoints().mapToObj("\\x{%x}"::formatted).collect(joining());
  }

  private record MeteredText(String text, Evaluation evaluation, long stepCost)
      implements CharSequence {
    @Override
    public int length() {
      evaluation.spend(stepCost);
      return text.length();
    }

    @Override
    public char charAt(int index) {
      evaluation.spend(stepCost);
      return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      evaluation.spend(end - start);
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
