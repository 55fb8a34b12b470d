package io.heraldmq.server;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.util.Objects.requireNonNull;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.FolderLock;
import io.heraldmq.store.disk.LocalDisk;
import io.heraldmq.store.disk.ReserveDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder that one broker has to itself, for as long as it runs. */
public final class DataFolder implements Closeable {
  /** Only the folder of a cluster's node has it. */
  public static final String ROSTER_FILE = "roster";

  /** Is there for as long as a restore or salvage is filling the folder. */
  public static final String UNFINISHED_FILE = "unfinished";

  public static final String BLOB_FOLDER = "blobs";

  private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
  private static final String SCRATCH_PREFIX = "herald-scratch-";
  private static final long LOCK_POLL_MILLIS = 200;

  private final Path path;

  private final FolderLock lock;
  private final boolean scratch;
  private @Nullable ReserveDisk reserve;

  private DataFolder(Path path, FolderLock lock, boolean scratch) {
    this.path = path;
    this.lock = lock;
    this.scratch = scratch;
  }

  /** Waits for as long as another broker has the folder. */
  static DataFolder claim(Path folder) throws IOException, InterruptedException {
    Path path = folder.toAbsolutePath();
    createPrivate(path);
    Optional<FolderLock> lock = FolderLock.tryAcquire(path);
    if (lock.isEmpty()) {
      LOG.info("Standing by: another broker is using {}. This one takes over when it ends.", path);
    }
    while (lock.isEmpty()) {
      Thread.sleep(LOCK_POLL_MILLIS);
      lock = FolderLock.tryAcquire(path);
    }
    var claimed = new DataFolder(path, lock.get(), false);
    try {
      checkFinished(path);
      claimed.reserve = new ReserveDisk(LocalDisk.durable(path));
      return claimed;
    } catch (IOException e) {
      claimed.close();
      throw e;
    }
  }

  public static void checkFinished(Path folder) throws IOException {
    if (Files.exists(folder.resolve(UNFINISHED_FILE))) {
      throw new IOException(
          "A restore or salvage into %s did not finish. Empty the folder, and run it again."
              .formatted(folder));
    }
  }

  /** For a broker that keeps nothing, but may still have more than fits in memory. */
  static DataFolder scratch() throws IOException {
    Path path = Files.createTempDirectory(SCRATCH_PREFIX);
    var folder = new DataFolder(path, FolderLock.tryAcquire(path).orElseThrow(), true);
    try (Stream<Path> siblings = Files.list(path.getParent())) {
      for (Path other :
          siblings
              .filter(each -> each.getFileName().toString().startsWith(SCRATCH_PREFIX))
              .toList()) {
        removeIfAbandoned(other, path);
      }
    }
    return folder;
  }

  /** A broker that was killed has left its scratch folder behind. */
  private static void removeIfAbandoned(Path other, Path own) {
    try {
      // One that is new may not be locked yet.
      if (Files.isDirectory(other, NOFOLLOW_LINKS)
          && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(own))
          && Files.getLastModifiedTime(other)
              .toInstant()
              .isBefore(Instant.now().minusSeconds(60))) {
        Optional<FolderLock> lock = FolderLock.tryAcquire(other);
        if (lock.isPresent()) {
          new DataFolder(other, lock.get(), true).close();
        }
      }
    } catch (IOException e) {
      LOG.debug("Left {} alone", other, e);
    }
  }

  void checkNotOfCluster() throws StartException {
    if (Files.exists(path.resolve(ROSTER_FILE))) {
      throw new StartException(
          "%s belongs to a node of a cluster, and the config has no <cluster>. A single broker would not see its messages."
              .formatted(path),
          null);
    }
  }

  Disk disk() {
    return reserve == null ? LocalDisk.scratch(path) : reserve;
  }

  /** It must not be what keeps a broker from starting on a full disk. */
  void writeHttpUrl(String url) throws IOException {
    requireNonNull(reserve)
        .withRoom(
            0,
            () -> {
              new HttpUrlFile(path).write(url);
              return url;
            });
  }

  /** A scratch folder has no folders inside it, so that it is simple to remove. */
  Path blobs() {
    return scratch ? path : path.resolve(BLOB_FOLDER);
  }

  String describe() {
    return scratch ? "nothing is kept after it stops" : "its data is in " + path;
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (scratch) {
        for (String name : disk().list()) {
          disk().delete(name);
        }
        Files.delete(path);
      }
    }
  }

  /** Other users of the machine must not read the messages. The umask decides for the group. */
  private static void createPrivate(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      create(folder, asFileAttribute(PosixFilePermissions.fromString("rwxrwx---")));
    } else {
      create(folder);
    }
  }

  /** Syncs each new folder's parent, or a power loss could take the whole store with its name. */
  public static void create(Path folder, FileAttribute<?>... attributes) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      Files.createDirectories(folder, attributes);
      LocalDisk.durable(parent).syncFolder();
    }
  }
}
