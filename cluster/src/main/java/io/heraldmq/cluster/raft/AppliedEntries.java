package io.heraldmq.cluster.raft;

import io.heraldmq.store.Replica;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.log.Batch;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/**
 * Holds a Raft log against its store, before either is opened. An entry is applied only once this
 * node has synced it, so the log must have the mark's entry, and one for every byte that the
 * journal has beyond the mark. A node that lacks one has forgotten a promise, and must not vote.
 */
final class AppliedEntries {
  private final Mark mark;
  private final long journalEnd;
  private final Parts parts = new Parts();
  private long nextIndex;
  private long lastBatch;
  private long explainedEnd;

  private AppliedEntries(Disk store) throws IOException {
    mark = Mark.readFrom(store, Mark.SYNCED);
    journalEnd = Replica.endOfJournalFiles(store);
    nextIndex = Math.max(mark.index(), Mark.readFrom(store, Mark.BASE).index() + 1);
    lastBatch = mark.batch();
    explainedEnd = mark.journalEnd();
  }

  static void checkAllIn(List<LogFile.Name> files, Path log, GroupFolder store) throws IOException {
    store.settle();
    if (!Files.exists(store.path())) {
      // Opening the group says so.
      return;
    }
    var applied = new AppliedEntries(store.disk());
    for (LogFile.Name file : files) {
      if (applied.lacksSome() && file.lastIndex() >= applied.nextIndex) {
        applied.findIn(new LogFile(file.path()));
      }
    }
    if (applied.lacksSome()) {
      // It does not empty the folder itself, since that may be the best copy that is left.
      throw new StoreDamagedException(
          ("The Raft log in %s is damaged: it lacks entry %d, which this node had on disk."
                  + " If the other nodes are well, empty this one's data folder and start it again.")
              .formatted(log, applied.nextIndex));
    }
  }

  private boolean lacksSome() {
    return nextIndex <= mark.index() || explainedEnd < journalEnd;
  }

  private void findIn(LogFile file) throws IOException {
    for (LogEntryProto entry = file.next(); entry != null && lacksSome(); entry = file.next()) {
      if (entry.getIndex() == nextIndex) {
        nextIndex++;
        if (entry.getIndex() > mark.index() && entry.hasStateMachineLogEntry()) {
          follow(entry.getStateMachineLogEntry().getLogData());
        }
      }
    }
  }

  private void follow(ByteString data) throws IOException {
    ByteString whole = parts.add(data);
    Batch batch = whole == null ? null : Parts.read(whole);
    if (batch != null && batch.number() == lastBatch + 1) {
      lastBatch++;
      explainedEnd = batch.end();
    }
  }
}
