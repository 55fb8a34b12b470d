package io.heraldmq.store.log;

import io.heraldmq.store.disk.DiskFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Changes the content of records, and gives them the right checksums again. */
public final class SealedRecords {
  private SealedRecords() {}

  public static List<Extent> in(Segments series, boolean state) throws IOException {
    List<Extent> found = new ArrayList<>();
    try (var scanned = new ScannedSeries(series)) {
      scanned.forEach(
          Segments.FIRST_POSITION,
          Long.MAX_VALUE,
          (record, isState, payload) -> {
            if (isState == state) {
              found.add(record);
            }
          });
    }
    return found;
  }

  public static void change(Segments series, Extent record, Consumer<byte[]> change)
      throws IOException {
    try (var scanned = new ScannedSeries(series);
        var reader = series.reader()) {
      byte[] bytes = reader.bytes(record);
      byte[] payload = new byte[bytes.length - RecordFormat.HEADER_BYTES];
      System.arraycopy(bytes, RecordFormat.HEADER_BYTES, payload, 0, payload.length);
      change.accept(payload);
      System.arraycopy(payload, 0, bytes, RecordFormat.HEADER_BYTES, payload.length);
      series.format().seal(bytes, 0, bytes.length, record.position(), bytes[0] < 0);
      ScannedSeries.Spot spot = scanned.spotOf(record.position());
      try (DiskFile file = series.disk().write(spot.file())) {
        file.write(spot.offset(), bytes, bytes.length);
      }
    }
  }
}
