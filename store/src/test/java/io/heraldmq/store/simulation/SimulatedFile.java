package io.heraldmq.store.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A file's bytes as programs see them, and as the disk has them. */
final class SimulatedFile {
  // Far smaller than a real sector, so that small records are torn too.
  private static final int SECTOR_BYTES = 64;

  /** A write, or with null bytes a truncation. */
  private record Change(int offset, byte[] bytes) {}

  private static final class Bytes {
    byte[] array = {};
    int size;

    void resize(int newSize) {
      if (newSize > array.length) {
        array = Arrays.copyOf(array, newSize + newSize / 2);
      }
      Arrays.fill(array, Math.min(newSize, size), size, (byte) 0);
      size = newSize;
    }

    void put(int offset, byte[] source, int from, int length) {
      resize(Math.max(size, offset + length));
      System.arraycopy(source, from, array, offset, length);
    }

    void apply(Change change) {
      if (change.bytes() == null) {
        resize(Math.min(size, change.offset()));
      } else {
        put(change.offset(), change.bytes(), 0, change.bytes().length);
      }
    }
  }

  private final Bytes seen = new Bytes();
  private final Bytes stored = new Bytes();
  private final List<Change> unsynced = new ArrayList<>();

  int size() {
    return seen.size;
  }

  void read(int offset, byte[] into) {
    if (offset < seen.size) {
      System.arraycopy(seen.array, offset, into, 0, Math.min(into.length, seen.size - offset));
    }
  }

  void write(int offset, byte[] bytes, int length) {
    if (length > 0) {
      change(new Change(offset, Arrays.copyOf(bytes, length)));
    }
  }

  void truncate(int size) {
    change(new Change(size, null));
  }

  void sync() {
    unsynced.forEach(stored::apply);
    unsynced.clear();
  }

  /** As on Linux: the bytes can still be read, but no later sync will store them. */
  void failSync() {
    unsynced.removeIf(change -> change.bytes() != null);
  }

  void flipBit(int offset) {
    seen.array[offset] ^= 1;
    if (offset < stored.size) {
      stored.array[offset] ^= 1;
    }
  }

  void losePower(Random random) {
    double survival = new double[] {0, 0.5, 0.98, 1}[random.nextInt(4)];
    for (Change change : unsynced) {
      if (change.bytes() != null) {
        tear(change, survival, random);
      } else if (random.nextDouble() < survival) {
        stored.apply(change);
      }
    }
    unsynced.clear();
    seen.resize(0);
    seen.put(0, stored.array, 0, stored.size);
  }

  private void tear(Change write, double survival, Random random) {
    int length = write.bytes().length;
    for (int from = 0, count; from < length; from += count) {
      int offset = write.offset() + from;
      count = Math.min(length - from, SECTOR_BYTES - offset % SECTOR_BYTES);
      if (random.nextDouble() < survival) {
        stored.put(offset, write.bytes(), from, count);
      }
    }
    if (random.nextInt(4) == 0) {
      // The new size arrived without the data.
      stored.resize(Math.max(stored.size, write.offset() + length));
    }
  }

  private void change(Change change) {
    seen.apply(change);
    unsynced.add(change);
  }
}
