package io.heraldmq.benchmarks;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;

/** What one queue or subscription delivered: every message once, in each producer's order. */
final class Ledger {
  volatile boolean ordered = true;
  private final String name;
  private final BitSet[] seen;
  private volatile long count;

  Ledger(String name, int producers) {
    this.name = name;
    seen = Stream.generate(BitSet::new).limit(producers).toArray(BitSet[]::new);
  }

  /** One consumer's view. Order holds within a consumer, not between competing ones. */
  final class Reader {
    private final int[] last = new int[seen.length];

    Reader() {
      Arrays.fill(last, -1);
    }

    void record(Body body) {
      record(body.producer(), body.sequence());
    }

    void record(int producer, int sequence) {
      mark(producer, sequence);
      if (ordered && sequence < last[producer]) {
        throw new FailedCheck(
            "%s: message %d came after %d".formatted(name, sequence, last[producer]));
      }
      last[producer] = sequence;
    }
  }

  long count() {
    return count;
  }

  /** Waits for all that each producer sent, and fails on anything else. */
  void settle(Trial trial, int... sent) throws InterruptedException {
    long total = Arrays.stream(sent).asLongStream().sum();
    trial.await(name + ", owed " + total + ",", () -> count >= total, this::count);
    requireExactly(sent);
  }

  synchronized void requireExactly(int... sent) {
    for (int producer = 0; producer < sent.length; producer++) {
      BitSet got = seen[producer];
      if (got.length() != sent[producer] || got.cardinality() != sent[producer]) {
        throw new FailedCheck(name + " delivered other messages than were sent");
      }
    }
  }

  private synchronized void mark(int producer, int sequence) {
    if (seen[producer].get(sequence)) {
      throw new FailedCheck(name + ": message " + sequence + " came twice");
    }
    seen[producer].set(sequence);
    count++;
  }
}
