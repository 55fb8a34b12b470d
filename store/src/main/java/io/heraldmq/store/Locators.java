package io.heraldmq.store;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Journal;
import java.util.List;

/**
 * Gives bodies their places on disk. A place is safe only while every checkpoint has known of a
 * need for it, so a body that has outlived its place gets a new one. Owner thread only.
 */
final class Locators {
  private final Journal journal;
  private final ColdWriter cold;

  /** Rises with each checkpoint. */
  private long era = 1;

  Locators(Journal journal, ColdWriter cold) {
    this.journal = journal;
    this.cold = cold;
  }

  void putInJournal(Body body) {
    forgetIfUnsafe(body);
    if (!body.isInJournal()) {
      Extent record = journal.append(requireNonNull(body.message));
      place(body, record.position(), record.size());
    }
  }

  /** Spills it, unless it is on disk already. */
  void putOnDisk(Body body) {
    forgetIfUnsafe(body);
    if (body.locator == Body.NOT_ON_DISK) {
      Extent record = cold.spill(requireNonNull(body.message));
      place(body, -record.position(), record.size());
    }
  }

  void forgetIfUnsafe(Body body) {
    if (body.era != era && body.message != null) {
      body.locator = Body.NOT_ON_DISK;
    }
  }

  /** Returns the places, by signed locator, that the checkpoint must keep for the held bodies. */
  List<Extent> onCheckpoint(List<Body> held) {
    held.forEach(this::forgetIfUnsafe);
    era++;
    held.forEach(body -> body.era = era);
    return held.stream()
        .filter(body -> body.locator != Body.NOT_ON_DISK)
        .map(body -> new Extent(body.locator, body.recordBytes))
        .toList();
  }

  /** For a place that is new, or that a durable entry has kept safe. */
  void place(Body body, long locator, int recordBytes) {
    body.locator = locator;
    body.recordBytes = recordBytes;
    body.era = era;
  }
}
