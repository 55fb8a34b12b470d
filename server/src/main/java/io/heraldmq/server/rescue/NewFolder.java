package io.heraldmq.server.rescue;

import io.heraldmq.server.DataFolder;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.FolderLock;
import io.heraldmq.store.disk.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;

/**
 * An empty folder that is becoming a store. Until it is finished it has a mark, at which a broker
 * refuses to start; and if it is closed before that, it is emptied again.
 */
final class NewFolder implements Closeable {
  // The root of a mounted file system is empty with it.
  private static final String LOST_AND_FOUND = "lost+found";

  // It may lie outside the private folder that guards a broker's files, whatever their own modes.
  private static final FileAttribute<?> FILE_MODE = mode("rw-------");

  // As the service's, whose group finds the broker by a file in it.
  private static final FileAttribute<?> FOLDER_MODE = mode("rwxr-x---");

  private final Path path;
  private final Disk disk;
  private final FolderLock lock;
  private boolean finished;

  NewFolder(Path path) throws IOException {
    this.path = path;
    disk = LocalDisk.durable(path, FILE_MODE);
    DataFolder.create(path.toAbsolutePath(), FOLDER_MODE);
    requireEmpty(List.of(LOST_AND_FOUND));
    lock = FolderLock.tryAcquire(path).orElseThrow(() -> StoppedStore.inUse(path));
    try {
      // A broker may have come and gone between the first look and the lock.
      requireEmpty(List.of(LOST_AND_FOUND, FolderLock.FILE));
      disk.writeWhole(DataFolder.UNFINISHED_FILE, file -> {});
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  Disk disk() {
    return disk;
  }

  /** The name is that of a store's file, or of a blob with its folder. */
  void add(String name, InputStream content) throws IOException {
    Path file = path.resolve(name);
    Files.createDirectories(file.getParent(), FOLDER_MODE);
    try (var out =
        FileChannel.open(
            file, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), FILE_MODE)) {
      content.transferTo(Channels.newOutputStream(out));
      out.force(false);
    }
  }

  void finish() throws IOException {
    if (Files.exists(blobs())) {
      LocalDisk.durable(blobs()).syncFolder();
    }
    disk.syncFolder();
    disk.delete(DataFolder.UNFINISHED_FILE);
    disk.syncFolder();
    finished = true;
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (!finished) {
        if (Files.exists(blobs())) {
          deleteAllBut(List.of(), LocalDisk.durable(blobs()));
        }
        deleteAllBut(List.of(LOST_AND_FOUND, DataFolder.UNFINISHED_FILE), disk);
        disk.syncFolder();
        disk.delete(DataFolder.UNFINISHED_FILE);
      }
    }
  }

  private static FileAttribute<?> mode(String text) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
  }

  private Path blobs() {
    return path.resolve(DataFolder.BLOB_FOLDER);
  }

  private void requireEmpty(List<String> allowed) throws IOException {
    if (!allowed.containsAll(disk.list())) {
      throw new IOException(path + " is not empty. Move it away, or name another folder.");
    }
  }

  private static void deleteAllBut(List<String> kept, Disk folder) throws IOException {
    for (String name : folder.list()) {
      if (!kept.contains(name)) {
        folder.delete(name);
      }
    }
  }
}
