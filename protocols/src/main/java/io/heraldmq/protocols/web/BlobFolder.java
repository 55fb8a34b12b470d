package io.heraldmq.protocols.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.heraldmq.protocols.http.HttpError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Blobs as files, under a quota. A file's name is a digest of the blob's, so no name leads out of
 * the folder. Any thread may use it, and it touches the disk only once it is used.
 */
final class BlobFolder {
  private static final String PREFIX = "blob-";
  private static final String UNFINISHED = ".part";

  /** Each blob counts this much more than its length, which bounds their number too. */
  private static final long FILE_BYTES = 4 << 10;

  /** A full disk would stop the broker. */
  private static final long SPARE_DISK_BYTES = 256 << 20;

  private final Path folder;
  private final long mostBytes;
  private long usedBytes = -1;

  BlobFolder(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  /** A blob that nobody can read before it is whole and synced. */
  final class Upload {
    private final Path target;
    private final Path draft;
    private final FileChannel file;
    private long countedBytes;
    private boolean over;

    private Upload(Path target) throws IOException {
      this.target = target;
      draft = folder.resolve(PREFIX + UUID.randomUUID() + UNFINISHED);
      file = FileChannel.open(draft, CREATE_NEW, WRITE);
    }

    synchronized void append(byte[] piece) throws IOException {
      if (!over) {
        long more = piece.length + (countedBytes == 0 ? FILE_BYTES : 0);
        reserve(more);
        countedBytes += more;
      }
      var buffer = ByteBuffer.wrap(piece);
      while (buffer.hasRemaining()) {
        file.write(buffer);
      }
    }

    synchronized void finish() throws IOException {
      file.force(true);
      file.close();
      publish(draft, target);
      over = true;
      sync(folder);
    }

    /** Does nothing once it is finished. */
    synchronized void discard() throws IOException {
      if (!over) {
        over = true;
        file.close();
        Files.delete(draft);
        free(countedBytes);
      }
    }
  }

  /** {@code announcedBytes} lets it refuse at once what cannot fit. */
  synchronized Upload create(String name, long announcedBytes) throws IOException {
    prepare();
    Path target = fileOf(name);
    checkAbsent(target);
    checkRoom(announcedBytes);
    return new Upload(target);
  }

  FileChannel open(String name) throws IOException {
    try {
      return FileChannel.open(fileOf(name));
    } catch (NoSuchFileException e) {
      throw absent();
    }
  }

  synchronized void delete(String name) throws IOException {
    prepare();
    Path file = fileOf(name);
    if (!Files.exists(file)) {
      throw absent();
    }
    long bytes = Files.size(file);
    Files.delete(file);
    free(bytes + FILE_BYTES);
  }

  private void prepare() throws IOException {
    if (usedBytes >= 0) {
      return;
    }
    Files.createDirectories(folder);
    sync(folder.resolve(".."));
    long found = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*")) {
      for (Path file : files) {
        if (file.toString().endsWith(UNFINISHED)) {
          Files.delete(file);
        } else {
          found += Files.size(file) + FILE_BYTES;
        }
      }
    }
    usedBytes = found;
  }

  private synchronized void reserve(long bytes) {
    checkRoom(bytes);
    usedBytes += bytes;
  }

  private synchronized void free(long bytes) {
    usedBytes -= bytes;
  }

  private synchronized void publish(Path draft, Path target) throws IOException {
    checkAbsent(target);
    Files.move(draft, target);
  }

  private void checkRoom(long bytes) {
    if (bytes > mostBytes - usedBytes) {
      throw new HttpError(
          507, "The blob store is at its blobStoreLimit of " + mostBytes + " bytes");
    } else if (bytes > folder.toFile().getUsableSpace() - SPARE_DISK_BYTES) {
      throw new HttpError(507, "The broker's disk is nearly full");
    }
  }

  private Path fileOf(String name) {
    return folder.resolve(PREFIX + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)));
  }

  private static void checkAbsent(Path target) {
    if (Files.exists(target)) {
      throw new HttpError(409, "A blob of this name exists");
    }
  }

  private static HttpError absent() {
    return new HttpError(404, "There is no blob of this name");
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel opened = FileChannel.open(directory)) {
      opened.force(true);
    }
  }
}
