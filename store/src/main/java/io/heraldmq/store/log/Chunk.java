package io.heraldmq.store.log;

import io.heraldmq.store.format.ByteWriter;

/** Whole records on their way to the segment that begins at {@code segmentStart}. */
public record Chunk(long segmentStart, long position, ByteWriter bytes) {}
