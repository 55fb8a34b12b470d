package io.heraldmq.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.heraldmq.message.Message;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.MessageFormat;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.ScannedSeries;
import io.heraldmq.store.log.Segments;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a stopped store still holds and what it has lost, from a reading of every byte and of every
 * entry's message. It changes no file, and does not know what the backlogs are for.
 */
public final class Survey implements Closeable {
  public interface MessageSink {
    void accept(Message message) throws IOException;
  }

  private final Remains remains;
  private final DamageList damage;
  private final Map<Page, BitSet> intact = new LinkedHashMap<>();
  private final Map<Long, Long> intactCounts = new TreeMap<>();
  private final List<LostEntries> lost = new ArrayList<>();

  public Survey(Disk disk) throws IOException {
    remains = new Remains(disk);
    try {
      damage = new DamageList(remains);
      for (Lane lane : remains.state.pages().map(page -> page.lane).distinct().toList()) {
        new LaneCheck(lane).run();
      }
    } catch (IOException | RuntimeException e) {
      remains.close();
      throw e;
    }
  }

  public Map<String, byte[]> catalog() {
    return Collections.unmodifiableMap(remains.state.catalog);
  }

  /** Empty if the store is sound. */
  public List<Damage> damage() {
    return damage.found();
  }

  /** What is odd but does no harm, such as a write that a crash cut short. */
  public List<String> remarks() {
    return damage.remarks();
  }

  /** Why a broker would not run on it, or null if one would. */
  public @Nullable String refusal() {
    return remains.refusal;
  }

  /** For each backlog that has entries, how many can be read. */
  public Map<Long, Long> intactCounts() {
    return Collections.unmodifiableMap(intactCounts);
  }

  public List<LostEntries> lost() {
    return Collections.unmodifiableList(lost);
  }

  /** Whether changes are missing that may have been confirmed: sends, removals, or any other. */
  public boolean isInDoubt() {
    return remains.inDoubt;
  }

  public boolean hasCheckpoint() {
    return remains.hasCheckpoint;
  }

  /** Counts those before an intact one. How many are missing from the end cannot be known. */
  public long missingBatches() {
    return remains.missingBatches;
  }

  /** Those of these backlogs' readable messages, as {@link Body#writeReference} writes them. */
  public Set<Long> intactPositions(Set<Long> backlogIds) throws IOException {
    LongSet positions = new LongOpenHashSet();
    for (Map.Entry<Page, BitSet> page : intact.entrySet()) {
      if (backlogIds.contains(page.getKey().lane.backlog.id())) {
        Slots slots = remains.slotsOf(page.getKey());
        page.getValue().stream().forEach(slot -> positions.add(slots.locators[slot]));
      }
    }
    return positions;
  }

  /**
   * Hands over, oldest first, each intact message of the disowned backlogs, and each that may
   * belong to an entry of which the record is gone. Some of those may be dead for good.
   *
   * @param unshared backlogs whose messages are never in another
   */
  public void forEachStray(Set<Long> disowned, Set<Long> unshared, MessageSink sink)
      throws IOException {
    Set<Long> seekers =
        lost.stream()
            .filter(LostEntries::unplaced)
            .map(LostEntries::backlogId)
            .collect(toCollection(HashSet::new));
    boolean anywhere = !remains.hasCheckpoint || !seekers.isEmpty();
    if (!anywhere && !remains.inDoubt && disowned.isEmpty()) {
      return;
    }
    long tailFrom = remains.inDoubt ? remains.checkpoint.ends().journal() : Long.MAX_VALUE;
    long suspectFrom = anywhere ? Segments.FIRST_POSITION : tailFrom;
    LongSet held = new LongOpenHashSet();
    remains.checkpoint.held().forEach(body -> held.add(body.position()));
    seekers.removeAll(unshared);
    LongSet accountedFor = accountedFor(seekers);
    Set<Long> orphans = intactPositions(disowned);
    remains.journal.forEach(
        Segments.FIRST_POSITION,
        remains.journalEnd,
        (record, isState, payload) -> {
          long at = record.position();
          boolean suspect = at >= suspectFrom || held.contains(at);
          if (!isState && (orphans.contains(at) || (suspect && !accountedFor.contains(at)))) {
            sink.accept(MessageFormat.read(payload));
          }
        });
  }

  /** Makes a sound store in an empty folder, with the same ID, catalog and intact entries. */
  public void rebuildIn(Disk disk) throws IOException {
    Rebuild.write(remains, intact, disk);
  }

  @Override
  public void close() throws IOException {
    remains.close();
  }

  /**
   * The messages that an entry is known to have had, whether or not it still lives, and that no
   * unplaced entry of the seekers can share.
   */
  private LongSet accountedFor(Set<Long> seekers) throws IOException {
    LongSet positions = new LongOpenHashSet();
    // All holders get a message in one batch, unless one that has ended passed it on, as a
    // prepared transaction does. So a seeker that had it would have been mended from that batch.
    remains.forEachEnqueue(
        (id, sequence, message, placement) -> {
          if (seekers.isEmpty() || remains.state.hasBacklog(id)) {
            positions.add(message.position());
          }
        });
    for (PageSummary page : remains.storedPages) {
      // A page does not tell who else holds its messages.
      if (seekers.stream().anyMatch(id -> id != page.backlogId())) {
        continue;
      }
      ByteReader stored = remains.index.read(page.stored());
      for (long locator : stored == null ? new long[0] : Slots.read(stored).locators) {
        positions.add(locator);
      }
    }
    return positions;
  }

  /** Reads a lane's messages in order, and gathers those that fail into runs. */
  private final class LaneCheck {
    private final Lane lane;
    private @Nullable Extent lastIntact;
    private @Nullable LostEntries run;

    LaneCheck(Lane lane) {
      this.lane = lane;
    }

    void run() throws IOException {
      for (Page page : lane.pages) {
        Slots slots = remains.slotsOf(page);
        var readable = new BitSet();
        for (int slot = page.live.nextSetBit(0); slot >= 0; slot = page.live.nextSetBit(slot + 1)) {
          Extent message = slots.extent(slot);
          if (message.position() == Body.NOT_ON_DISK) {
            onLost(remains.index.spotOf(requireNonNull(page.stored).position()), true);
          } else if (remains.journal.readMessage(message) == null) {
            remains.onLiveMessageLost(message);
            onLost(damage.addIfUnexplained(message), false);
          } else {
            readable.set(slot);
            endRun(message);
            lastIntact = message;
          }
        }
        intact.put(page, readable);
        intactCounts.merge(lane.backlog.id(), (long) readable.cardinality(), Long::sum);
      }
      endRun(null);
    }

    private void onLost(ScannedSeries.Spot spot, boolean unplaced) throws IOException {
      if (run != null && run.file().equals(spot.file())) {
        run = run.with(run.count() + 1, null);
        return;
      }
      endRun(null);
      run =
          new LostEntries(
              lane.backlog.id(),
              lane.number,
              1,
              spot.file(),
              spot.offset(),
              unplaced,
              idOf(lastIntact),
              null);
    }

    private void endRun(@Nullable Extent next) throws IOException {
      if (run != null) {
        lost.add(run.with(run.count(), idOf(next)));
        run = null;
      }
    }

    private @Nullable String idOf(@Nullable Extent message) throws IOException {
      ByteReader payload = message == null ? null : remains.journal.readMessage(message);
      return payload == null ? null : MessageFormat.read(payload).id().toString();
    }
  }
}
