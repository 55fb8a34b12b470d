package io.heraldmq.store.disk;

import java.io.Closeable;
import java.io.IOException;

public interface DiskFile extends Closeable {
  long size() throws IOException;

  /** Fills the array from the given offset in the file. What lies past its end is left as it is. */
  void read(long offset, byte[] into) throws IOException;

  void write(long offset, byte[] bytes, int length) throws IOException;

  void truncate(long size) throws IOException;

  void sync() throws IOException;

  default byte[] readFrom(long offset) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(Math.max(0, size() - offset))];
    read(offset, bytes);
    return bytes;
  }
}
