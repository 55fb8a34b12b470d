package io.heraldmq.cli.migrate;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Tells the operator of progress, and at the end what moved and what did not. */
public final class Report {
  private static final long PROGRESS_NANOS = 2_000_000_000L;

  private final Consumer<String> out;
  private final Consumer<String> progress;
  private final Map<String, Long> counts = new TreeMap<>();
  private final Map<String, String> left = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long total;
  private long shownNanos = System.nanoTime();

  /** Each is given one line at a time. */
  public Report(Consumer<String> out, Consumer<String> progress) {
    this.out = out;
    this.progress = progress;
  }

  void count(Object where, long messages) {
    long sum = counts.merge(where.toString(), messages, Long::sum);
    total += messages;
    if (messages > 0 && System.nanoTime() - shownNanos > PROGRESS_NANOS) {
      shownNanos = System.nanoTime();
      progress.accept("%d so far, %d of them in %s".formatted(total, sum, where));
    }
  }

  long total() {
    return total;
  }

  /** Something stays on the old broker, or may. */
  void leave(Object what, String reason) {
    left.put(what.toString(), reason);
  }

  /** A new pass tries them all again. */
  void forgetWhatIsLeft() {
    left.clear();
  }

  boolean isComplete() {
    return left.isEmpty();
  }

  void note(String text) {
    notes.add(text);
  }

  void print(String heading) {
    if (!counts.isEmpty()) {
      out.accept("%10s  %s".formatted(heading, "Where"));
      counts.forEach((where, messages) -> out.accept("%10d  %s".formatted(messages, where)));
      out.accept("%10d  in all".formatted(total));
    }
    notes.forEach(note -> out.accept("Note: " + note));
    left.forEach((what, reason) -> out.accept("Left: " + what + ": " + reason));
  }
}
