package io.heraldmq.store;

import static io.heraldmq.store.format.MalformedBytesException.require;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.MalformedBytesException;
import io.heraldmq.store.log.Appender;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Journal;
import io.heraldmq.store.log.JournalReplay;
import io.heraldmq.store.log.LostStoreId;
import io.heraldmq.store.log.ScannedSeries;
import io.heraldmq.store.log.Segments;
import io.heraldmq.store.log.StoreDamagedException;
import io.heraldmq.store.log.Worker;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The state of a stopped store, as far as its files still tell: the newest whole checkpoint or else
 * an empty one, and every intact batch after it. Where recovery would stop, this goes on. It
 * changes no file.
 */
final class Remains implements Closeable {
  private static final int ID_OFFSET = 12;
  private static final int LONGEST_ID_BYTES = 10;
  private static final String CANNOT_BE_READ = " has the right checksum, but cannot be read.";

  final CheckpointFiles.Checkpoint checkpoint;
  final boolean hasCheckpoint;
  final StoreFiles files;
  final ScannedSeries journal;
  final ScannedSeries index;
  final StoreState state;

  /** As the checkpoint has them. */
  final List<PageSummary> storedPages;

  /** A sentence about each, by name. */
  final Map<String, String> damagedCheckpoints = new TreeMap<>();

  /** Why a broker would not run, if it would not. */
  @Nullable String refusal;

  /** Whether changes are missing that may have been confirmed. */
  boolean inDoubt;

  /** What the journal holds from here on does not count. */
  long journalEnd;

  long lastBatch;
  long missingBatches;

  private final Set<Extent> unreadableMessages = new HashSet<>();
  private long lastBatchEnd;

  private interface Check {
    void run() throws IOException;
  }

  Remains(Disk disk) throws IOException {
    CheckpointFiles.Checkpoint whole = newestWholeCheckpoint(disk);
    hasCheckpoint = whole != null;
    checkpoint = whole != null ? whole : emptyCheckpoint(disk);
    if (!hasCheckpoint) {
      refuse("No checkpoint is whole.");
    }
    files = StoreFiles.find(disk, checkpoint.storeId());
    journal = new ScannedSeries(files.journal());
    index = new ScannedSeries(files.index());
    storedPages = stateAt(checkpoint, files).summaries();
    try {
      judgeAsRecoveryWould();
      rejectNonsenseInJournal();
      rejectNonsenseInIndex();
      state = replay();
      mendPages();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** A row that is not known has the locator {@link Body#NOT_ON_DISK}. */
  Slots slotsOf(Page page) throws IOException {
    if (page.slots != null) {
      return page.slots;
    }
    return Slots.read(requireNonNull(index.read(requireNonNull(page.stored))));
  }

  /** A broker sets aside a message with a wrong checksum, but stops at one it cannot read. */
  void onLiveMessageLost(Extent message) {
    if (unreadableMessages.contains(message)) {
      refuseToRead(files.journal(), message);
    }
  }

  /** Those of every intact batch, however old. */
  void forEachEnqueue(Operations.EnqueueVisitor visitor) throws IOException {
    journal.forEach(
        Segments.FIRST_POSITION,
        journalEnd,
        (record, isState, payload) -> {
          if (isState) {
            payload.number();
            payload.number();
            Operations.readEnqueues(payload, visitor);
          }
        });
  }

  @Override
  public void close() throws IOException {
    try (journal) {
      index.close();
    }
  }

  private CheckpointFiles.@Nullable Checkpoint newestWholeCheckpoint(Disk disk) throws IOException {
    var checkpoints = new CheckpointFiles(disk);
    // Applying a checkpoint reads no record, so any ID will do.
    StoreFiles unkeyed = StoreFiles.find(disk, 0);
    CheckpointFiles.Checkpoint newest = null;
    for (String name : checkpoints.names().sorted().toList()) {
      try {
        CheckpointFiles.Checkpoint read = checkpoints.read(name);
        if (read == null) {
          damagedCheckpoints.put(name, disk.describe(name) + " fails its checksum.");
        } else {
          stateAt(read, unkeyed);
          newest = read;
          refusal = null;
        }
      } catch (StoreDamagedException | MalformedBytesException e) {
        refusal = disk.describe(name) + CANNOT_BE_READ;
        damagedCheckpoints.put(name, refusal);
      }
    }
    return newest;
  }

  private CheckpointFiles.Checkpoint emptyCheckpoint(Disk disk) throws IOException {
    List<Long> guesses = new ArrayList<>();
    for (String name : damagedCheckpoints.keySet()) {
      // A last byte of 0 ends the number whatever comes before.
      byte[] number = new byte[LONGEST_ID_BYTES + 1];
      try (DiskFile file = disk.read(name)) {
        file.read(ID_OFFSET, number);
      }
      number[LONGEST_ID_BYTES] = 0;
      guesses.add(new ByteReader(number).number());
    }
    StoreFiles unkeyed = StoreFiles.find(disk, 0);
    long id =
        new LostStoreId(List.of(unkeyed.journal(), unkeyed.index()))
            .find(guesses)
            .orElseGet(disk::newStoreId);
    return new CheckpointFiles.Checkpoint(
        id, Snapshot.Ends.EMPTY, List.of(), new ByteReader(new byte[0]));
  }

  private void judgeAsRecoveryWould() throws IOException {
    Snapshot.Ends ends = checkpoint.ends();
    journalEnd = Math.max(ends.journal(), files.journal().end());
    passes(() -> new Collector(files, new Snapshot(ends, storedPages, checkpoint.held())));
    passes(files::checkSparseFiles);
    inDoubt =
        !passes(
                () ->
                    journalEnd =
                        new JournalReplay(files.journal(), ends.batch(), ends.journal()).end())
            || (!hasCheckpoint && journalEnd == Segments.FIRST_POSITION);
    if (inDoubt) {
      journalEnd = Math.max(ends.journal(), files.journal().end());
    }
  }

  private boolean passes(Check check) throws IOException {
    try {
      check.run();
      return true;
    } catch (StoreDamagedException e) {
      refuse(e.whatAndWhere());
      return false;
    }
  }

  private void refuse(String why) {
    refusal = refusal == null ? why : refusal;
  }

  private void refuseToRead(Segments series, Extent record) {
    refuse(series.describe(record.position()) + CANNOT_BE_READ);
  }

  private void rejectNonsenseInJournal() throws IOException {
    List<Extent> batches = new ArrayList<>();
    journal.forEach(
        Segments.FIRST_POSITION,
        journalEnd,
        (record, isState, payload) -> {
          if (isState && Nonsense.isInBatch(record, payload)) {
            batches.add(record);
          } else if (!isState && Nonsense.isInMessage(payload)) {
            unreadableMessages.add(record);
          }
        });
    unreadableMessages.stream().sorted(comparingLong(Extent::position)).forEach(journal::reject);
    batches.forEach(this::rejectBatch);
  }

  private void rejectNonsenseInIndex() throws IOException {
    for (PageSummary page : storedPages) {
      ByteReader payload = index.read(page.stored());
      if (payload != null && Nonsense.isInPage(page, payload, checkpoint.ends().journal())) {
        index.reject(page.stored());
        refuseToRead(files.index(), page.stored());
      }
    }
  }

  private void rejectBatch(Extent record) {
    journal.reject(record);
    if (record.position() >= checkpoint.ends().journal()) {
      inDoubt = true;
      refuseToRead(files.journal(), record);
    }
  }

  /** A batch that does not fit leaves a part of its changes, so the replay begins again without. */
  private StoreState replay() throws IOException {
    while (true) {
      StoreState replayed = stateAt(checkpoint, files);
      lastBatch = checkpoint.ends().batch();
      lastBatchEnd = checkpoint.ends().journal();
      missingBatches = 0;
      List<Extent> misfits = new ArrayList<>();
      journal.forEach(
          lastBatchEnd,
          journalEnd,
          (record, isState, payload) -> {
            if (isState && Nonsense.fails(() -> apply(record, payload, replayed))) {
              misfits.add(record);
            }
          });
      if (misfits.isEmpty()) {
        return replayed;
      }
      misfits.forEach(this::rejectBatch);
    }
  }

  private void apply(Extent record, ByteReader batch, StoreState target) {
    long number = batch.number();
    batch.number();
    // Each batch that is missing took some bytes.
    require(
        number > lastBatch && number - lastBatch <= record.end() - lastBatchEnd,
        "a batch is out of order");
    missingBatches += number - lastBatch - 1;
    lastBatch = number;
    lastBatchEnd = record.end();
    target.apply(batch, journalEnd);
  }

  /** A page whose index record is unreadable gets the rows that the journal still repeats. */
  private void mendPages() throws IOException {
    Map<Long, Backlog> owners = new HashMap<>();
    for (Page page : state.pages().toList()) {
      if (page.stored != null && index.read(page.stored) == null) {
        page.slots = new Slots();
        page.slots.grow(page.size);
        owners.put(page.lane.backlog.id(), page.lane.backlog);
      }
    }
    if (owners.isEmpty()) {
      return;
    }
    forEachEnqueue(
        (backlogId, sequence, message, placement) -> {
          Backlog owner = owners.get(backlogId);
          Page page = owner == null ? null : owner.lane(placement.lane()).pageOf(sequence);
          if (page != null && page.slots != null) {
            int slot = (int) (sequence - page.first);
            page.slots.locators[slot] = message.position();
            page.slots.recordBytes[slot] = message.size();
            page.slots.deadlines[slot] = placement.deadlineMillis();
            page.slots.groups[slot] = placement.group();
          }
        });
  }

  /** Nothing flushes it, so none of these parts ever writes. */
  private static StoreState stateAt(CheckpointFiles.Checkpoint checkpoint, StoreFiles files) {
    long start = Segments.FIRST_POSITION;
    var worker = new Worker(task -> {}, task -> {}, cause -> {});
    var journal =
        new Journal(new Appender(files.journal(), start, 0), (batch, commit, done) -> {}, () -> {});
    var cold = new ColdWriter(files, start, 0, worker, () -> {});
    var locators = new Locators(journal, cold);
    var loader = new PageLoader(files, worker, cold, journal, (backlog, what) -> {});
    var cache = new PageCache(Long.MAX_VALUE, cold, locators, loader);
    var state = new StoreState(cache, new Operations(journal), locators);
    state.apply(checkpoint.operations().fork(), checkpoint.ends().journal());
    return state;
  }
}
