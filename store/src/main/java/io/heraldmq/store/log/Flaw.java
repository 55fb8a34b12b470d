package io.heraldmq.store.log;

/** Bytes of a file that hold no intact record. Whether that matters is not said here. */
public record Flaw(String file, long offset, long bytes, long position, Kind kind) {
  public enum Kind {
    BYTES,
    ZEROS,
    /** A record whose checksum is right, and whose content is not. */
    NONSENSE,
    /** A sparse file's table. */
    TABLE,
    /** A sparse file ends before its table says. */
    CUT_SHORT
  }
}
