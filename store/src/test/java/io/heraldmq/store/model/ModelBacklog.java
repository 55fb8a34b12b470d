package io.heraldmq.store.model;

import static io.heraldmq.store.simulation.NumberedMessages.numberOf;
import static java.util.Comparator.comparingInt;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Cursor;
import io.heraldmq.store.Placement;
import io.heraldmq.store.model.ModelEntry.Mark;
import io.heraldmq.store.simulation.SimulatedStore;
import java.util.ArrayList;
import java.util.List;

/** A backlog beside a plain list of what it should hold. Each change goes to both. */
final class ModelBacklog {
  final Backlog real;
  final List<ModelEntry> entries = new ArrayList<>();
  final List<ModelReader> readers = new ArrayList<>();
  private final SimulatedStore run;
  private long arrivals;

  ModelBacklog(SimulatedStore run, Backlog real) {
    this.run = run;
    this.real = real;
  }

  /** Reads a recovered backlog whole, and fails unless it is what was saved. */
  static ModelBacklog recovered(SimulatedStore run, long id, List<ModelEntry.Saved> saved) {
    var backlog = new ModelBacklog(run, run.store.backlog(id));
    assertEquals(saved.size(), backlog.real.size(), "entries of backlog " + id);
    Cursor cursor = backlog.real.browsingCursor();
    for (ModelEntry.Saved row :
        saved.stream().sorted(comparingInt(row -> -row.placement().lane())).toList()) {
      assertTrue(run.find(cursor), () -> row + " is lost. Failures: " + run.failures);
      ModelEntry entry = backlog.note(row.number(), row.contentBytes(), row.placement(), true);
      boolean failed =
          row.mark() == Mark.YES
              || (row.mark() == Mark.MAYBE && cursor.failures() > row.failures());
      entry.failures = Math.max(row.failures(), failed ? 1 : 0);
      check(cursor, entry);
      cursor.skip();
    }
    assertFalse(run.find(cursor));
    return backlog;
  }

  static void check(Cursor cursor, ModelEntry expected) {
    assertNotNull(expected, "found an entry where there should be none");
    assertEquals(expected.number, numberOf(cursor.message()), "message");
    assertEquals(
        expected.placement, new Placement(cursor.lane(), cursor.deadlineMillis(), cursor.group()));
    assertEquals(expected.failures, cursor.failures(), expected::toString);
    assertTrue(cursor.gate() >= expected.batch, "could be shown before it is committed");
  }

  void add(Body body, long number, int contentBytes, Placement placement) {
    real.add(body, placement, 0);
    ModelEntry entry =
        note(number, contentBytes, placement, real.isDurable() && body.isPersistent());
    entry.batch = entry.durable ? run.store.openBatch() : 0;
  }

  void openReader(ModelReader.Kind kind) {
    readers.add(new ModelReader(kind, real, arrivals));
  }

  void markDispatched(ModelEntry entry, int count) {
    entry.taken.markDispatched(count);
    if (entry.durable && entry.mark == Mark.NO) {
      assertEquals(run.store.openBatch(), entry.taken.gate(), "could be shown before its mark");
    }
    entry.mark = Mark.YES;
    entries.stream()
        .filter(later -> later.lane() == entry.lane() && later.arrival > entry.arrival)
        .limit(count - 1L)
        .filter(later -> later.mark == Mark.NO)
        .forEach(later -> later.mark = Mark.MAYBE);
  }

  void putBack(ModelEntry entry) {
    entry.taken.putBack();
    entry.taken = null;
    readers.stream().filter(ModelReader::takes).forEach(reader -> reader.skipped.remove(entry));
  }

  void remove(ModelEntry entry) {
    entry.taken.remove();
    entry.removed = true;
    entries.remove(entry);
  }

  void drop() {
    run.store.drop(real);
    entries.forEach(entry -> entry.removed = true);
  }

  /** Takes what is due, in the order of a due cursor. */
  void takeDue(long nowMillis) {
    List<ModelEntry> due =
        waitingWithDeadline().stream()
            .filter(entry -> entry.placement.deadlineMillis() < nowMillis)
            .sorted(comparingInt(entry -> -entry.lane()))
            .toList();
    assertTrue(due.isEmpty() || real.mayHaveDue(nowMillis));
    Cursor cursor = real.dueCursor(nowMillis);
    for (ModelEntry entry : due) {
      if (!takeNext(cursor, entry)) {
        return;
      }
    }
    assertFalse(run.find(cursor), "found an entry that is not due");
  }

  /** No two deadlines are equal. */
  void takeEarliest() {
    Cursor cursor = real.earliestCursor();
    waitingWithDeadline().stream()
        .min((a, b) -> Long.compare(a.placement.deadlineMillis(), b.placement.deadlineMillis()))
        .ifPresentOrElse(entry -> takeNext(cursor, entry), () -> assertFalse(run.find(cursor)));
  }

  void checkCounts() {
    assertEquals(entries.size(), real.size());
    assertEquals(entries.stream().filter(e -> e.taken == null).count(), real.waitingCount());
  }

  List<ModelEntry.Saved> save() {
    return entries.stream().filter(entry -> entry.durable).map(ModelEntry::save).toList();
  }

  private boolean takeNext(Cursor cursor, ModelEntry entry) {
    if (!run.find(cursor)) {
      assertFalse(run.failures.isEmpty(), () -> entry + " was not found");
      return false;
    }
    check(cursor, entry);
    entry.taken = cursor.take();
    return true;
  }

  private List<ModelEntry> waitingWithDeadline() {
    return entries.stream()
        .filter(entry -> entry.taken == null && entry.placement.deadlineMillis() > 0)
        .toList();
  }

  private ModelEntry note(long number, int contentBytes, Placement placement, boolean durable) {
    var entry = new ModelEntry(number, contentBytes, placement, durable, arrivals++);
    entries.add(entry);
    return entry;
  }
}
