package io.heraldmq.store.log;

import io.heraldmq.store.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts chunks in their files. One thread at a time. */
public final class SegmentWriter implements Closeable {
  private final Segments segments;
  private final boolean durable;
  private @Nullable DiskFile file;
  private byte[] zeros = {};
  private long fileStart;
  private long writtenBytes;
  private long paddedBytes;
  private boolean fileUnsynced;
  private boolean folderUnsynced;

  public SegmentWriter(Segments segments, boolean durable) {
    this.segments = segments;
    this.durable = durable;
  }

  public void write(List<Chunk> chunks) throws IOException {
    for (Chunk chunk : chunks) {
      long offset = chunk.position() - chunk.segmentStart();
      int size = chunk.bytes().size();
      fileFor(chunk.segmentStart()).write(offset, chunk.bytes().array(), size);
      fileUnsynced = true;
      writtenBytes = offset + size;
      segments.note(Segments.Segment.whole(fileStart, writtenBytes));
    }
  }

  /**
   * Follows what is written with so many zeros, unless earlier ones are left. Writes that land on
   * them do not grow the file, so their syncs need not wait for the file system's own records.
   */
  void pad(int bytes) throws IOException {
    if (file != null && paddedBytes <= writtenBytes) {
      if (zeros.length < bytes) {
        zeros = new byte[bytes];
      }
      paddedBytes = writtenBytes + bytes;
      file.write(writtenBytes, zeros, bytes);
    }
  }

  /** A segment's length says where the next begins, so only the newest may be padded. */
  public void cutPadding() throws IOException {
    if (file != null && paddedBytes > writtenBytes) {
      file.truncate(writtenBytes);
      fileUnsynced = true;
    }
    paddedBytes = 0;
  }

  public void sync() throws IOException {
    if (file != null && fileUnsynced) {
      file.sync();
      fileUnsynced = false;
    }
    if (folderUnsynced) {
      segments.disk().syncFolder();
      folderUnsynced = false;
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private DiskFile fileFor(long segmentStart) throws IOException {
    if (file == null || fileStart != segmentStart) {
      cutPadding();
      if (durable) {
        // Recovery takes a segment's existence as proof that the one before it was synced.
        sync();
      }
      close();
      fileStart = segmentStart;
      folderUnsynced = true;
      file = segments.disk().write(segments.name(segmentStart));
    }
    return file;
  }
}
