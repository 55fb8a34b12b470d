package io.heraldmq.server;

import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.FolderLock;
import io.heraldmq.store.disk.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder that one broker has to itself, for as long as it runs. */
final class DataFolder implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);
  private static final long LOCK_POLL_MILLIS = 200;

  private final Path path;

  /** Null for a scratch folder, which nobody else knows. */
  private final @Nullable FolderLock lock;

  private DataFolder(Path path, @Nullable FolderLock lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Waits for as long as another broker has the folder. */
  static DataFolder claim(Path folder) throws IOException, InterruptedException {
    Path path = folder.toAbsolutePath();
    create(path);
    Optional<FolderLock> lock = FolderLock.tryAcquire(path);
    if (lock.isEmpty()) {
      LOG.info("Standing by: another broker is using {}. This one takes over when it ends.", path);
    }
    while (lock.isEmpty()) {
      Thread.sleep(LOCK_POLL_MILLIS);
      lock = FolderLock.tryAcquire(path);
    }
    return new DataFolder(path, lock.get());
  }

  /** For a broker that keeps nothing, but may still have more than fits in memory. */
  static DataFolder scratch() throws IOException {
    return new DataFolder(Files.createTempDirectory("herald"), null);
  }

  Disk disk() {
    return lock == null ? LocalDisk.scratch(path) : LocalDisk.durable(path);
  }

  String describe() {
    return lock == null ? "nothing is kept after it stops" : "its data is in " + path;
  }

  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
      return;
    }
    for (String name : disk().list()) {
      disk().delete(name);
    }
    Files.delete(path);
  }

  /** Syncs each new folder's parent, or a power loss could take the whole store with its name. */
  private static void create(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      Files.createDirectories(folder);
      LocalDisk.durable(parent).syncFolder();
    }
  }
}
