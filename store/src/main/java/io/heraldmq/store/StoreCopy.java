package io.heraldmq.store;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.DiskFile;
import io.heraldmq.store.log.FileWindow;
import io.heraldmq.store.log.Segments;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The files of a store as they were at one moment, though the store runs on. They are held open, so
 * they stay readable when it deletes them. One thread at a time.
 */
public final class StoreCopy implements Closeable {
  private static final Pattern NEEDED =
      Pattern.compile("(checkpoint|journal|index)-[0-9a-f]{16}(-[0-9a-f]{16}\\.sparse)?");
  private static final int MOST_ATTEMPTS = 1_000;

  private final Map<String, DiskFile> files = new HashMap<>();
  private final Map<String, Long> sizes = new TreeMap<>();

  // Batches that later land in its padding are left out: read piecemeal, they could show a gap.
  private String newestJournal = "";
  private long zerosFrom;

  private StoreCopy() {}

  public static StoreCopy of(Disk disk) throws IOException {
    var copy = new StoreCopy();
    try {
      for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (copy.tryToOpen(disk)) {
          copy.findPadding();
          return copy;
        }
      }
      throw new IOException("The files in " + disk.describe("") + " never stop changing");
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  /** Whether a store needs the file with this name in order to open. */
  public static boolean needs(String name) {
    return NEEDED.matcher(name).matches();
  }

  /** By name. */
  public Map<String, Long> sizes() {
    return Collections.unmodifiableMap(sizes);
  }

  public byte[] read(String name, long offset, int mostBytes) throws IOException {
    var bytes = new byte[(int) Math.min(mostBytes, requireNonNull(sizes.get(name)) - offset)];
    requireNonNull(files.get(name)).read(offset, bytes);
    if (name.equals(newestJournal) && offset + bytes.length > zerosFrom) {
      Arrays.fill(bytes, (int) Math.max(0, zerosFrom - offset), bytes.length, (byte) 0);
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    for (DiskFile file : files.values()) {
      file.close();
    }
    files.clear();
  }

  /** It keeps what earlier attempts opened, so that each is quicker than the last. */
  private boolean tryToOpen(Disk disk) throws IOException {
    Set<String> names = neededIn(disk);
    sizes.clear();
    try {
      for (String name : names) {
        DiskFile file = files.get(name);
        if (file == null) {
          file = disk.read(name);
          files.put(name, file);
        }
        sizes.put(name, file.size());
      }
    } catch (NoSuchFileException reclaimed) {
      return false;
    }
    return names.equals(neededIn(disk));
  }

  private void findPadding() throws IOException {
    newestJournal =
        sizes.keySet().stream()
            .filter(name -> name.startsWith(StoreFiles.JOURNAL))
            .max(naturalOrder())
            .orElse("");
    if (!newestJournal.isEmpty()) {
      long size = requireNonNull(sizes.get(newestJournal));
      zerosFrom =
          new FileWindow(requireNonNull(files.get(newestJournal)))
              .endBeforeZeros(Math.max(0, size - Segments.MOST_PADDING_BYTES));
    }
  }

  private static Set<String> neededIn(Disk disk) throws IOException {
    return disk.list().stream().filter(StoreCopy::needs).collect(Collectors.toSet());
  }
}
