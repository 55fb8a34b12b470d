package io.heraldmq.benchmarks;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A bound on the judged broker's figure: a number, or with a peer, a multiple of its figure. */
record Expectation(
    String text,
    Workload workload,
    Metric metric,
    boolean atLeast,
    double bound,
    @Nullable String peer) {
  private static final Pattern FORM =
      Pattern.compile("([\\w-]+)\\.(\\w+)(>=|<=)(\\d+(?:\\.\\d+)?)(?:\\*(\\w+))?");

  record Verdict(boolean met, String line) {}

  static Expectation parse(String text) {
    var parts = FORM.matcher(text.replace(" ", ""));
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not like durable-1.rate>=2*classic");
    }
    return new Expectation(
        parts.group(),
        Options.parse(Workload.class, parts.group(1)),
        Options.parse(Metric.class, parts.group(2)),
        parts.group(3).equals(">="),
        Double.parseDouble(parts.group(4)),
        parts.group(5));
  }

  Verdict judge(String judged, Outcomes outcomes) {
    Outcome outcome = outcomes.of(judged);
    if (outcome.failure() != null) {
      return new Verdict(false, text + ": " + judged + " failed");
    }
    double own = outcome.median(metric);
    double figure = own;
    String shown = Table.format(own);
    if (peer != null) {
      double theirs = outcomes.of(peer).median(metric);
      figure = own / theirs;
      shown = "%sx (%s against %s)".formatted(Table.format(figure), shown, Table.format(theirs));
    }
    // A missing figure is NaN, which meets no bound.
    return new Verdict(atLeast ? figure >= bound : figure <= bound, text + ": " + shown);
  }
}
