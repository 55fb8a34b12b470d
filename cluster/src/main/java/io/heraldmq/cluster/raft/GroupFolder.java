package io.heraldmq.cluster.raft;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.Replica;
import io.heraldmq.store.StoreCopy;
import io.heraldmq.store.StoreLimits;
import io.heraldmq.store.disk.Disk;
import io.heraldmq.store.disk.LocalDisk;
import io.heraldmq.store.log.StoreDamagedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where this node keeps one group's store. Another store takes its place by way of a folder beside
 * it, which counts once it has its mark.
 */
public final class GroupFolder {
  private final Path path;
  private final Path incoming;

  public GroupFolder(Path nodeFolder, int group) {
    path = nodeFolder.resolve("group-" + group);
    incoming = nodeFolder.resolve("group-" + group + ".incoming");
  }

  /** The files of a single broker's store, if the folder has one. */
  public static List<Path> singleStoreIn(Path nodeFolder) throws IOException {
    try (Stream<Path> files = Files.list(nodeFolder)) {
      return files.filter(file -> StoreCopy.needs(file.getFileName().toString())).toList();
    }
  }

  public Path path() {
    return path;
  }

  Disk disk() {
    return LocalDisk.durable(path);
  }

  /** Makes a group's first store from these files, which then go. Without any, it is empty. */
  public void found(List<Path> seed, StoreLimits limits) throws IOException {
    settle();
    if (!Files.exists(path)) {
      Disk disk = beginIncoming();
      for (Path file : seed) {
        Files.createLink(incoming.resolve(file.getFileName()), file);
      }
      try (var store = new Replica(disk, limits)) {
        new Mark(0, Mark.NO_INDEX, store.lastBatch(), store.journalEnd()).seal(disk);
      }
      settle();
    } else if (Mark.readFrom(disk(), Mark.SYNCED).index() != Mark.NO_INDEX) {
      throw new StoreDamagedException(
          path + " has lost its Raft log, and no other node has a copy.");
    }
    for (Path file : seed) {
      Files.delete(file);
    }
    syncParent();
  }

  Disk beginIncoming() throws IOException {
    deleteFolder(incoming);
    Files.createDirectory(incoming);
    syncParent();
    return LocalDisk.durable(incoming);
  }

  /** Puts a whole incoming store in place, and drops a part of one. It may be repeated. */
  void settle() throws IOException {
    if (Files.exists(incoming.resolve(Mark.SYNCED))) {
      deleteFolder(path);
      Files.move(incoming, path);
      syncParent();
    } else {
      deleteFolder(incoming);
    }
  }

  public void delete() throws IOException {
    deleteFolder(incoming);
    deleteFolder(path);
  }

  private void syncParent() throws IOException {
    LocalDisk.durable(requireNonNull(path.getParent())).syncFolder();
  }

  private static void deleteFolder(Path folder) throws IOException {
    if (Files.exists(folder)) {
      Disk disk = LocalDisk.durable(folder);
      // First, so that a part of a store never passes for a whole one.
      disk.delete(Mark.SYNCED);
      disk.syncFolder();
      for (String name : disk.list()) {
        disk.delete(name);
      }
      Files.delete(folder);
    }
  }
}
