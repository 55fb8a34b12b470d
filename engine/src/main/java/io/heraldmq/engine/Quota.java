package io.heraldmq.engine;

/** Bounds how many of one kind of thing clients can make the broker keep in its heap. */
final class Quota {
  private final String things;
  private final long most;
  private final int takenBytesEach;
  private final long mostDrawn;
  private final HeapCeiling ceiling;

  /** Under the most while other things have taken the room. */
  private long limit;

  private long used;

  Quota(
      String things,
      int heapBytesEach,
      int takenBytesEach,
      long mostTakenBytes,
      HeapCeiling ceiling) {
    this.things = things;
    this.takenBytesEach = takenBytesEach;
    this.ceiling = ceiling;
    most = Runtime.getRuntime().maxMemory() / heapBytesEach;
    mostDrawn = mostTakenBytes / takenBytesEach;
    limit = most;
  }

  boolean isSpent() {
    return used >= limit;
  }

  boolean isSpentTwiceOver() {
    return used >= 2 * limit;
  }

  boolean isSpentFourTimesOver() {
    return used >= 4 * limit;
  }

  void set(long count) {
    used = count;
  }

  void check() throws Refusal {
    review(ceiling.freeBytes());
    if (isSpent()) {
      throw new Refusal(Refusal.Kind.NO_SPACE, describe());
    }
  }

  /** Counts things in, or out if negative, whether or not there is room. */
  void add(long count) {
    used += count;
  }

  long takenBytes() {
    return drawn() * takenBytesEach;
  }

  void review(long freeBytes) {
    limit = HeapCeiling.limitOf(most, drawn(), takenBytesEach, freeBytes);
  }

  String describe() {
    return "The broker's heap allows %,d %s%s"
        .formatted(limit, things, limit < most ? " beside what else it holds" : "");
  }

  private long drawn() {
    return Math.min(used, mostDrawn);
  }
}
