package io.heraldmq.store.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A folder of the real file system. An interrupt closes a channel, so never interrupt a caller. */
public final class LocalDisk implements Disk {
  // The JDK copies each transfer through a direct buffer of its size, and keeps that buffer.
  private static final int TRANSFER_BYTES = 1 << 20;

  private final Path folder;
  private final boolean syncs;
  private final FileAttribute<?>[] ofNewFiles;

  private LocalDisk(Path folder, boolean syncs, FileAttribute<?>... ofNewFiles) {
    this.folder = folder;
    this.syncs = syncs;
    this.ofNewFiles = ofNewFiles.clone();
  }

  public static LocalDisk durable(Path folder, FileAttribute<?>... ofNewFiles) {
    return new LocalDisk(folder, true, ofNewFiles);
  }

  /** For a folder that is thrown away afterwards, where syncs would buy nothing. */
  public static LocalDisk scratch(Path folder) {
    return new LocalDisk(folder, false);
  }

  @Override
  public List<String> list() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  @Override
  public DiskFile read(String name) throws IOException {
    return new LocalFile(FileChannel.open(folder.resolve(name), READ));
  }

  @Override
  public DiskFile write(String name) throws IOException {
    return new LocalFile(FileChannel.open(folder.resolve(name), Set.of(CREATE, WRITE), ofNewFiles));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(folder.resolve(name));
  }

  @Override
  public void syncFolder() throws IOException {
    if (syncs) {
      try (FileChannel channel = FileChannel.open(folder, READ)) {
        channel.force(true);
      }
    }
  }

  @Override
  public long totalBytes() {
    return folder.toFile().getTotalSpace();
  }

  @Override
  public long freeBytes() {
    return folder.toFile().getUsableSpace();
  }

  @Override
  public String describe(String name) {
    return folder.resolve(name).toString();
  }

  private final class LocalFile implements DiskFile {
    private final FileChannel channel;

    LocalFile(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public long size() throws IOException {
      return channel.size();
    }

    @Override
    public void read(long offset, byte[] into) throws IOException {
      for (int done = 0; done < into.length; ) {
        int count = channel.read(slice(into, done, into.length), offset + done);
        if (count < 0) {
          return;
        }
        done += count;
      }
    }

    @Override
    public void write(long offset, byte[] bytes, int length) throws IOException {
      for (int done = 0; done < length; ) {
        done += channel.write(slice(bytes, done, length), offset + done);
      }
    }

    @Override
    public void truncate(long size) throws IOException {
      channel.truncate(size);
    }

    @Override
    public void sync() throws IOException {
      if (syncs) {
        channel.force(false);
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  private static ByteBuffer slice(byte[] bytes, int from, int end) {
    return ByteBuffer.wrap(bytes, from, Math.min(TRANSFER_BYTES, end - from));
  }
}
