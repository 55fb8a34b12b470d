package io.heraldmq.store;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MalformedBytesException;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.RecordFormat;
import io.heraldmq.store.log.Segments;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and writes the checkpoints of a folder. The newest two are kept. */
final class CheckpointFiles {
  static final int FORMAT_VERSION = 1;

  private static final Logger LOG = LoggerFactory.getLogger(CheckpointFiles.class);
  private static final int MAGIC = 0x48524C44;
  private static final String PREFIX = "checkpoint-";

  // Magic, checksum of all that follows it, and version. Every later format must begin the same.
  private static final int HEADER_BYTES = 12;
  private static final int CHECKED_FROM = 8;

  private static final int PIECE_BYTES = 256 << 10;

  record Checkpoint(long storeId, Snapshot.Ends ends, List<Extent> held, ByteReader operations) {}

  private final Disk disk;
  private String previous = "";
  private long generation;

  CheckpointFiles(Disk disk) {
    this.disk = disk;
  }

  /** The newest checkpoint that is whole. A folder that never held a store gets its first. */
  Checkpoint loadOrCreate() throws IOException {
    List<String> newestFirst = names().sorted(Comparator.reverseOrder()).toList();
    if (newestFirst.isEmpty()) {
      if (disk.list().stream().anyMatch(name -> name.matches("(journal|index)-.*"))) {
        throw new StoreDamagedException(disk.describe(PREFIX + "*") + " is missing.");
      }
      write(
          disk.newStoreId(),
          new Snapshot(Snapshot.Ends.EMPTY, List.of(), List.of()),
          Tables.empty());
      return loadOrCreate();
    }
    generation = HexFormat.fromHexDigitsToLong(newestFirst.get(0).substring(PREFIX.length()));
    for (String name : newestFirst) {
      Checkpoint checkpoint = read(name);
      if (checkpoint != null) {
        if (!name.equals(newestFirst.get(0))) {
          LOG.warn(
              "{} is damaged. Recovering from the checkpoint before it, which loses nothing.",
              disk.describe(newestFirst.get(0)));
        }
        previous = name;
        return checkpoint;
      }
    }
    throw new StoreDamagedException(
        disk.describe(newestFirst.get(0))
            + " fails its checksum from offset 0, and no earlier checkpoint is whole.");
  }

  /** The path of the one that was last loaded or written. */
  String describeLatest() {
    return disk.describe(previous);
  }

  void write(long storeId, Snapshot snapshot, Tables tables) throws IOException {
    String name = PREFIX + HexFormat.of().toHexDigits(++generation);
    disk.writeWhole(name, file -> encode(storeId, snapshot, tables, new Pieces(file)));
    for (String old : names().toList()) {
      if (!old.equals(name) && !old.equals(previous)) {
        disk.delete(old);
      }
    }
    // An older checkpoint must not come back once the space that it refers to is reclaimed.
    disk.syncFolder();
    previous = name;
  }

  Stream<String> names() throws IOException {
    return disk.list().stream().filter(name -> name.matches(PREFIX + "[0-9a-f]{16}"));
  }

  /** Null if it is damaged. */
  @Nullable Checkpoint read(String name) throws IOException {
    byte[] bytes;
    try (DiskFile file = disk.read(name)) {
      bytes = file.readFrom(0);
    }
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER_BYTES
        || header.getInt(0) != MAGIC
        || header.getInt(4)
            != RecordFormat.checksum(bytes, CHECKED_FROM, bytes.length - CHECKED_FROM)) {
      return null;
    }
    int version = header.getInt(CHECKED_FROM);
    if (version != FORMAT_VERSION) {
      throw new IOException(
          "%s is in format %d, and this Herald reads format %d. Use a newer Herald."
              .formatted(disk.describe(name), version, FORMAT_VERSION));
    }
    try {
      return decode(new ByteReader(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES));
    } catch (MalformedBytesException e) {
      throw new StoreDamagedException(disk.describe(name), e);
    }
  }

  private static void encode(long storeId, Snapshot snapshot, Tables tables, Pieces pieces)
      throws IOException {
    Snapshot.Ends ends = snapshot.ends();
    var out = new ByteWriter();
    out.raw(ByteBuffer.allocate(Integer.BYTES).putInt(FORMAT_VERSION).array(), Integer.BYTES);
    out.number(storeId).number(ends.batch()).number(ends.journal()).number(ends.index());
    // A later batch may enqueue these, so the next run must know not to reclaim them.
    List<Extent> held = snapshot.held().stream().filter(body -> body.position() > 0).toList();
    out.number(held.size());
    held.forEach(body -> out.number(body.position()).number(body.size()));
    for (Map.Entry<String, byte[]> entry : tables.catalog()) {
      Operations.writePut(out, entry.getKey(), entry.getValue());
      if (out.size() >= PIECE_BYTES) {
        pieces.append(out);
        out.clear();
      }
    }
    pieces.append(out);
    pieces.append(tables.rest());
    out.clear();
    for (PageSummary page : snapshot.pages()) {
      if (page.outlastsRestart()) {
        page.write(out.number(Operations.PAGE));
      }
    }
    pieces.append(out);
    pieces.finish();
  }

  /** Writes a checkpoint without holding all of it in the heap. */
  private static final class Pieces {
    private final DiskFile file;
    private final CRC32C checksum = new CRC32C();
    private long end = CHECKED_FROM;

    Pieces(DiskFile file) {
      this.file = file;
    }

    void append(ByteWriter piece) throws IOException {
      if (piece.size() > 0) {
        checksum.update(piece.array(), 0, piece.size());
        file.write(end, piece.array(), piece.size());
        end += piece.size();
      }
    }

    void finish() throws IOException {
      ByteBuffer start = ByteBuffer.allocate(CHECKED_FROM);
      file.write(0, start.putInt(MAGIC).putInt((int) checksum.getValue()).array(), CHECKED_FROM);
    }
  }

  private static long end(ByteReader in, long least) {
    long end = in.number();
    MalformedBytesException.require(
        end >= least && end < Long.MAX_VALUE / 2, "an end is out of range");
    return end;
  }

  private static Checkpoint decode(ByteReader in) {
    long storeId = in.number();
    long first = Segments.FIRST_POSITION;
    var ends = new Snapshot.Ends(end(in, 0), end(in, first), end(in, first), first);
    List<Extent> held = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      held.add(new Extent(in.number(), in.smallNumber()));
    }
    return new Checkpoint(storeId, ends, held, in);
  }
}
