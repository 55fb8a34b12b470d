package io.heraldmq.cluster.raft;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.Replica;
import io.heraldmq.store.StoreCopy;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * This node's copy of a group's store. Only committed batches reach its files, so they never have a
 * tail to take back. Either a replica has it open or, on the leader, an engine.
 */
public final class GroupStore {
  /** Opens or closes an engine on the store's folder. */
  public interface Step<E extends Exception> {
    void run() throws E;
  }

  private final GroupFolder folder;
  private final StoreLimits limits;
  private Parts parts = new Parts();
  private @Nullable Replica replica;
  private @Nullable EngineLog engine;

  /** As of the last entry that left no batch unfinished. */
  private Mark applied = new Mark(0, Mark.NO_INDEX, 0, 0);

  private volatile Mark synced = applied;
  private volatile Mark base = applied;

  public GroupStore(GroupFolder folder, StoreLimits limits) {
    this.folder = folder;
    this.limits = limits;
  }

  /** Goes back to the mark. Raft then applies what came after it once more. */
  synchronized void open() throws IOException {
    close();
    folder.settle();
    applied = Mark.readFrom(folder.disk(), Mark.SYNCED);
    base = Mark.readFrom(folder.disk(), Mark.BASE);
    synced = applied;
    parts = new Parts();
    Replica.cutJournal(folder.disk(), applied.journalEnd());
    openReplica();
  }

  Mark base() {
    return base;
  }

  /** Call it before the log is cut after this entry, which must not be past {@link #synced}. */
  synchronized void moveBase(TermIndex entry) throws IOException {
    if (entry.getIndex() > base.index() && (engine != null || replica != null)) {
      var next = new Mark(entry.getTerm(), entry.getIndex(), 0, 0);
      next.writeTo(folder.disk(), Mark.BASE);
      base = next;
    }
  }

  Mark synced() {
    return synced;
  }

  /** {@code start} must open a store on the log. */
  public synchronized <E extends Exception> void giveTo(EngineLog log, Step<E> start)
      throws IOException, E {
    close();
    start.run();
    engine = log;
  }

  /** {@code stop} must close that store. */
  public synchronized void takeBack(Runnable stop, boolean follow) throws IOException {
    stop.run();
    engine = null;
    if (follow) {
      openReplica();
    }
  }

  synchronized void apply(TermIndex entry, ByteString data) throws IOException {
    ByteString whole = entry.getIndex() > applied.index() ? parts.add(data) : null;
    if (whole == null || (engine == null && replica == null)) {
      return;
    }
    boolean own = engine != null && engine.run == parts.run();
    Batch batch = own ? requireNonNull(engine).pendingBatch() : Parts.read(whole);
    if (batch.number() <= applied.batch()) {
      // Its engine had been replaced. One has a single batch out at a time, so no later one
      // follows.
      pass(entry);
      return;
    }
    if (batch.number() != applied.batch() + 1) {
      throw new StoreDamagedException(
          "%s ends at batch %d, and the Raft log goes on with batch %d."
              .formatted(folder.path(), applied.batch(), batch.number()));
    }
    SegmentWriter files =
        engine != null ? engine.journalFiles() : requireNonNull(replica).journalFiles();
    files.write(batch.chunks());
    applied = new Mark(entry.getTerm(), entry.getIndex(), batch.number(), batch.end());
    if (batch.checkpoint() != null) {
      files.sync();
      applied.writeTo(folder.disk(), Mark.SYNCED);
      synced = applied;
    }
    if (engine == null) {
      requireNonNull(replica).apply(batch);
    } else if (own) {
      engine.onWritten();
    } else {
      engine.lose();
    }
  }

  /** For an entry that changes nothing in the store. */
  synchronized void pass(TermIndex entry) {
    if (entry.getIndex() > applied.index()
        && !parts.isInsideBatch()
        && (engine != null || replica != null)) {
      applied = new Mark(entry.getTerm(), entry.getIndex(), applied.batch(), applied.journalEnd());
    }
  }

  synchronized Transfer.Source copy() throws IOException {
    return new Transfer.Source(applied, StoreCopy.of(folder.disk()));
  }

  /** Entries that come afterwards are left for the next start. */
  synchronized void close() throws IOException {
    if (replica != null) {
      replica.close();
      replica = null;
    }
  }

  private void openReplica() throws IOException {
    replica = new Replica(folder.disk(), limits);
    if (replica.lastBatch() != applied.batch() || replica.journalEnd() != applied.journalEnd()) {
      throw new StoreDamagedException(
          "%s ends at batch %d, and should end at batch %d."
              .formatted(folder.path(), replica.lastBatch(), applied.batch()));
    }
  }
}
