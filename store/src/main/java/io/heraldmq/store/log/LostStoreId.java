package io.heraldmq.store.log;

import io.heraldmq.store.disk.DiskFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Finds the ID of a store that has no whole checkpoint. No record can be trusted without it, and
 * each gives away half of it in its header's check.
 */
public final class LostStoreId {
  private static final int MOST_SAMPLES = 6;

  // Two samples leave about one wrong ID beside the right one.
  private static final int ENOUGH_TO_AGREE = 3;

  private final List<RecordFormat.Header> samples = new ArrayList<>();

  /** Takes its samples from the beginnings of whole segments. */
  public LostStoreId(List<Segments> allSeries) throws IOException {
    for (Segments series : allSeries) {
      for (Segments.Segment segment : series.list()) {
        if (!segment.sparse() && samples.size() < MOST_SAMPLES) {
          try (DiskFile file = series.disk().read(series.name(segment))) {
            sample(new FileWindow(file), segment.start());
          }
        }
      }
    }
  }

  /** Unless one of the guesses is right, it tries up to 2^32 IDs, which is slow. */
  public OptionalLong find(List<Long> guesses) {
    OptionalLong found = guesses.stream().mapToLong(id -> id).filter(this::fits).findFirst();
    // A sample's own check may be what is damaged.
    for (int i = 0; i < samples.size() && found.isEmpty(); i += 2) {
      found = search(samples.get(i), samples.get((i + 1) % samples.size()));
    }
    return found;
  }

  private void sample(FileWindow file, long start) throws IOException {
    for (long offset = 0; samples.size() < MOST_SAMPLES; ) {
      RecordFormat.Header header = RecordScan.checksummedAt(file, offset, start + offset);
      if (header == null) {
        return;
      }
      samples.add(header);
      offset += header.size();
    }
  }

  private OptionalLong search(RecordFormat.Header first, RecordFormat.Header second) {
    for (long upperHalf = 0; upperHalf < 1L << Integer.SIZE; upperHalf++) {
      long id = first.storeIdIf(upperHalf);
      if (second.isOf(id) && fits(id)) {
        return OptionalLong.of(id);
      }
    }
    return OptionalLong.empty();
  }

  private boolean fits(long id) {
    return samples.stream().filter(sample -> sample.isOf(id)).count()
        >= Math.min(ENOUGH_TO_AGREE, samples.size());
  }
}
