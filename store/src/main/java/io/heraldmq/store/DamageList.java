package io.heraldmq.store;

import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.Flaw;
import io.heraldmq.store.log.ScannedSeries;
import io.heraldmq.store.log.Segments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells damage to a store's files from what a crash leaves behind, and puts both into words. */
final class DamageList {
  private final Remains remains;
  private final List<Damage> found = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final Set<String> files = new HashSet<>();

  DamageList(Remains remains) throws IOException {
    this.remains = remains;
    checkCheckpoints();
    checkJournal();
    checkTail();
    checkIndex();
  }

  List<Damage> found() {
    // Files of different times may each be whole, and still make no store.
    return found.isEmpty() && remains.refusal != null
        ? List.of(new Damage("*", 0, 0, remains.refusal))
        : List.copyOf(found);
  }

  List<String> remarks() {
    return List.copyOf(remarks);
  }

  /** For a message that cannot be read. Returns where it should be. */
  ScannedSeries.Spot addIfUnexplained(Extent message) {
    return addIfUnexplained(remains.journal, remains.files.journal(), message);
  }

  private ScannedSeries.Spot addIfUnexplained(ScannedSeries scan, Segments series, Extent record) {
    ScannedSeries.Spot spot = scan.spotOf(record.position());
    if (!files.contains(spot.file())) {
      add(
          spot.missing()
              ? new Damage(spot.file(), 0, 0, series.describeMissing(record.position()))
              : new Damage(
                  spot.file(),
                  spot.offset(),
                  0,
                  "%s lacks a record that should be at offset %d."
                      .formatted(path(spot.file()), spot.offset())));
    }
    return spot;
  }

  private void checkCheckpoints() throws IOException {
    for (Map.Entry<String, String> damaged : remains.damagedCheckpoints.entrySet()) {
      String name = damaged.getKey();
      try (DiskFile file = remains.files.disk().read(name)) {
        add(new Damage(name, 0, file.size(), damaged.getValue()));
      }
    }
    if (!remains.hasCheckpoint && remains.damagedCheckpoints.isEmpty()) {
      add(new Damage("checkpoint-*", 0, 0, path("checkpoint-*") + " is missing."));
    }
  }

  private void checkJournal() {
    boolean torn = remains.journal.intactEnd() > remains.journalEnd;
    for (Flaw flaw : remains.journal.flaws()) {
      boolean padding =
          flaw.kind() == Flaw.Kind.ZEROS
              && flaw.position() >= remains.checkpoint.ends().journal()
              && flaw.position() + flaw.bytes() == remains.files.journal().end();
      if (!padding && flaw.position() < remains.journalEnd) {
        add(damageOf(flaw));
      } else {
        torn |= !padding;
      }
    }
    if (torn) {
      ScannedSeries.Spot spot = remains.journal.spotOf(remains.journalEnd);
      remarks.add(
          "%s ends in an unfinished write, from offset %d on, as a crash leaves one. It does not count."
              .formatted(path(spot.file()), spot.offset()));
    }
  }

  /** From the checkpoint's last byte on, the files must follow each other with no gap. */
  private void checkTail() {
    if (!remains.hasCheckpoint) {
      return;
    }
    long checkpointEnd = remains.checkpoint.ends().journal();
    List<Long> needed = new ArrayList<>(List.of(checkpointEnd - 1));
    for (Segments.Segment segment : remains.files.journal().list()) {
      if (segment.start() > checkpointEnd) {
        needed.add(segment.start() - 1);
      }
    }
    for (long position : needed) {
      if (position >= Segments.FIRST_POSITION && remains.journal.spotOf(position).missing()) {
        addIfUnexplained(new Extent(position, 1));
      }
    }
    for (Extent held : remains.checkpoint.held()) {
      if (remains.journal.spotOf(held.position()).missing()) {
        addIfUnexplained(held);
      }
    }
  }

  /** Pages are not synced before a checkpoint needs them, so a crash may leave others torn. */
  private void checkIndex() throws IOException {
    List<Extent> unreadable = new ArrayList<>();
    for (PageSummary page : remains.storedPages) {
      if (remains.index.read(page.stored()) == null) {
        unreadable.add(page.stored());
      }
    }
    for (Flaw flaw : remains.index.flaws()) {
      if (flaw.file().endsWith(".sparse")
          || unreadable.stream().anyMatch(page -> hits(flaw, page))) {
        add(damageOf(flaw));
      } else {
        remarks.add(damageOf(flaw).problem() + " No page that is in use lies there.");
      }
    }
    unreadable.forEach(page -> addIfUnexplained(remains.index, remains.files.index(), page));
  }

  private static boolean hits(Flaw flaw, Extent record) {
    return flaw.position() < record.end() && record.position() < flaw.position() + flaw.bytes();
  }

  private Damage damageOf(Flaw flaw) {
    String problem =
        switch (flaw.kind()) {
          case BYTES, ZEROS ->
              "is damaged at offset %d, for %d bytes.".formatted(flaw.offset(), flaw.bytes());
          case NONSENSE ->
              "has a record at offset %d with the right checksum, which cannot be read."
                  .formatted(flaw.offset());
          case TABLE -> "has a damaged table at offset 0.";
          case CUT_SHORT -> "is cut short at offset %d.".formatted(flaw.offset());
        };
    return new Damage(flaw.file(), flaw.offset(), flaw.bytes(), path(flaw.file()) + " " + problem);
  }

  private void add(Damage damage) {
    found.add(damage);
    files.add(damage.file());
  }

  private String path(String name) {
    return remains.files.disk().describe(name);
  }
}
