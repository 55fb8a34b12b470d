package io.heraldmq.store;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MalformedBytesException;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Journal;

/**
 * Writes the operations that change durable state. A batch's state record is a list of them, and so
 * is a checkpoint; {@link StoreState#apply} reads both.
 */
final class Operations {
  static final int ENQUEUE = 1;
  static final int REMOVE = 2;
  static final int MARK_DISPATCHED = 3;
  static final int SET_FAILURES = 4;
  static final int DROP_BACKLOG = 5;
  static final int PUT = 6;
  static final int DELETE = 7;
  static final int SENT = 8;

  static final int LANE_END = 9;
  // In checkpoints only.
  static final int PAGE = 10;

  interface EnqueueVisitor {
    void visit(long backlogId, long sequence, Extent message, Placement placement);
  }

  private final Journal journal;

  Operations(Journal journal) {
    this.journal = journal;
  }

  /** The body must be in the journal. Returns the batch that holds the operation. */
  long enqueue(Lane lane, long sequence, Body body, Placement placement) {
    lane.journalledEnd = sequence + 1;
    onEntry(journal.state(), ENQUEUE, lane, sequence)
        .number(body.locator)
        .number(body.recordBytes)
        .number(placement.deadlineMillis())
        .number(placement.group());
    return journal.openBatch();
  }

  void remove(Lane lane, long sequence) {
    onEntry(journal.state(), REMOVE, lane, sequence);
  }

  /** Returns the batch that holds the operation. */
  long markDispatched(Lane lane, long sequence, int count) {
    onEntry(journal.state(), MARK_DISPATCHED, lane, sequence).number(count);
    return journal.openBatch();
  }

  void setFailures(Lane lane, long sequence, int count) {
    onEntry(journal.state(), SET_FAILURES, lane, sequence).number(count);
  }

  void laneEnd(Lane lane) {
    lane.journalledEnd = lane.end;
    writeLaneEnd(journal.state(), lane);
  }

  void dropBacklog(long id) {
    journal.state().number(DROP_BACKLOG).number(id);
  }

  void put(String key, byte[] value) {
    writePut(journal.state(), key, value);
  }

  void delete(String key) {
    journal.state().number(DELETE).text(key);
  }

  void sent(SentNumbers numbers) {
    writeSent(journal.state(), numbers);
  }

  static void writePut(ByteWriter out, String key, byte[] value) {
    out.number(PUT).text(key).bytes(value);
  }

  static void writeSent(ByteWriter out, SentNumbers numbers) {
    numbers.write(out.number(SENT));
  }

  static void writeLaneEnd(ByteWriter out, Lane lane) {
    onEntry(out, LANE_END, lane, lane.end);
  }

  /** Picks them out of a batch, for a store whose index no longer says where messages are. */
  static void readEnqueues(ByteReader in, EnqueueVisitor visitor) {
    while (in.hasMore()) {
      int operation = in.smallNumber();
      switch (operation) {
        case ENQUEUE -> {
          long backlogId = in.number();
          int lane = in.numberBelow(Backlog.LANES);
          visitor.visit(
              backlogId,
              in.number(),
              new Extent(in.number(), in.numberBelow(Integer.MAX_VALUE)),
              new Placement(lane, in.number(), in.number()));
        }
        case DROP_BACKLOG -> skipNumbers(in, 1);
        case REMOVE, LANE_END -> skipNumbers(in, 3);
        case MARK_DISPATCHED, SET_FAILURES -> skipNumbers(in, 4);
        case PUT -> {
          in.text();
          in.bytes();
        }
        case DELETE -> in.text();
        case SENT -> SentNumbers.read(in);
        default -> throw new MalformedBytesException("unknown operation " + operation);
      }
    }
  }

  private static void skipNumbers(ByteReader in, int count) {
    for (int i = 0; i < count; i++) {
      in.number();
    }
  }

  private static ByteWriter onEntry(ByteWriter out, int operation, Lane lane, long sequence) {
    return out.number(operation).number(lane.backlog.id()).number(lane.number).number(sequence);
  }
}
