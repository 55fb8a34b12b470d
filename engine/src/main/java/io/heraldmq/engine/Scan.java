package io.heraldmq.engine;

import io.heraldmq.store.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * Walks through backlogs in slices, so that millions of messages hold up no client. Its cursors are
 * browsing ones: they need no closing, and end where the backlog ended when they were made.
 */
abstract class Scan extends Turns.Task {
  private static final int ENTRIES_PER_TURN = 4_096;
  // A selector's cost has no useful bound in entries.
  private static final long MILLIS_PER_TURN = 2;

  final Core core;
  private final Runnable book;
  private final long deadlineMillis;
  private @Nullable Cursor cursor;
  private boolean begun;
  private boolean stopped;

  Scan(Core core) {
    this(core, Integer.MAX_VALUE);
  }

  /** It stops early once it has taken so long, but never before it has passed an entry. */
  Scan(Core core, int mostMillis) {
    this.core = core;
    book = () -> core.turns.book(this);
    deadlineMillis = core.clock.steadyMillis() + mostMillis;
  }

  /** The next stretch to walk, or null at the end. */
  abstract @Nullable Cursor nextCursor();

  /** Judges an entry by the index alone, which spares reading its message. */
  boolean wants(Cursor at) {
    return true;
  }

  /** The cursor has the message. Read all that is needed of it before changing any backlog. */
  abstract void visit(Cursor at);

  /** Runs once, and is told whether the walk came to its end. */
  abstract void finish(boolean complete);

  /** Runs when a slice has ended and the walk has not. */
  void onPause() {}

  final void start() {
    book.run();
  }

  /** No entry is visited after this. */
  final void stop() {
    stopped = true;
  }

  /** Leaves the rest of the present stretch. */
  final void endStretch() {
    cursor = null;
  }

  @Override
  public final void run() {
    long startMillis = core.clock.steadyMillis();
    stopped |= begun && startMillis >= deadlineMillis;
    for (int i = 0; i < ENTRIES_PER_TURN && !stopped; i++) {
      if (cursor == null) {
        cursor = nextCursor();
      }
      if (cursor == null) {
        finish(true);
        return;
      }
      if (!advance(cursor)) {
        onPause();
        return;
      }
      if (core.clock.steadyMillis() - startMillis >= MILLIS_PER_TURN) {
        break;
      }
    }
    if (stopped) {
      finish(false);
      return;
    }
    onPause();
    if (core.store.isBehind()) {
      // What a visit writes must not outrun the disk.
      core.whenDurable(book);
    } else {
      book.run();
    }
  }

  /** False if it has to wait for the disk. */
  private boolean advance(Cursor at) {
    Cursor.Step step = at.locate(book);
    boolean wanted = step == Cursor.Step.FOUND && wants(at);
    if (wanted) {
      step = at.load(book);
    }
    if (step == Cursor.Step.END) {
      cursor = null;
    } else if (step == Cursor.Step.FOUND) {
      begun = true;
      at.skip();
      if (wanted) {
        visit(at);
      }
    }
    return step != Cursor.Step.LOADING;
  }
}
