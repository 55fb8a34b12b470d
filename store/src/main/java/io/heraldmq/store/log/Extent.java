package io.heraldmq.store.log;

/** A stretch of positions in a series of segments: one record, or several that adjoin. */
public record Extent(long position, int size) {
  public long end() {
    return position + size;
  }
}
