package io.heraldmq.store;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.Message;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.log.Appender;
import io.heraldmq.store.log.Chunk;
import io.heraldmq.store.log.Extent;
import io.heraldmq.store.log.SegmentWriter;
import io.heraldmq.store.log.Segments;
import io.heraldmq.store.log.Worker;
import java.io.IOException;
import java.util.List;

/**
 * Writes what leaves the cache: index pages, and messages that are not in the journal. It shares a
 * worker with the reads, so a read that follows a {@link #flush} finds what was written.
 */
final class ColdWriter {
  private final Worker worker;
  private final Appender index;
  private final Appender spill;
  private final SegmentWriter indexWriter;
  private final SegmentWriter spillWriter;
  private final Runnable onProgress;
  private final ByteWriter scratch = new ByteWriter();

  ColdWriter(
      StoreFiles files, long indexEnd, long segmentBytes, Worker worker, Runnable onProgress) {
    this.worker = worker;
    this.onProgress = onProgress;
    index = new Appender(files.index(), indexEnd, segmentBytes / 4);
    spill = new Appender(files.spill(), Segments.FIRST_POSITION, segmentBytes);
    indexWriter = new SegmentWriter(files.index(), true);
    spillWriter = new SegmentWriter(files.spill(), false);
  }

  Extent spill(Message message) {
    return spill.append(message);
  }

  /** Lets the spill segment in use be reclaimed like any other. */
  void endSpillSegment() {
    spill.endSegment();
  }

  void store(Page page) {
    scratch.clear();
    requireNonNull(page.slots).write(scratch, page.size, page.live);
    page.stored = index.append(scratch);
    page.dirty = false;
    page.changed();
  }

  long indexEnd() {
    return index.position();
  }

  long spillEnd() {
    return spill.position();
  }

  long unwrittenBytes() {
    return index.unwrittenBytes() + spill.unwrittenBytes();
  }

  void flush() {
    flush(index, indexWriter);
    flush(spill, spillWriter);
  }

  void sync(Runnable then) {
    flush();
    worker.run(
        () -> {
          indexWriter.sync();
          // A deleted file keeps its space for as long as it is open.
          spillWriter.close();
        },
        then);
  }

  /** For recovery, before any other thread is involved. */
  void writeIndexNow() throws IOException {
    List<Chunk> chunks = index.take();
    indexWriter.write(chunks);
    index.onWritten(chunks);
  }

  /** Only once the worker has stopped. */
  void closeFiles() throws IOException {
    indexWriter.close();
    spillWriter.close();
  }

  private void flush(Appender appender, SegmentWriter writer) {
    if (appender.gatheredBytes() > 0) {
      List<Chunk> chunks = appender.take();
      worker.run(
          () -> writer.write(chunks),
          () -> {
            appender.onWritten(chunks);
            onProgress.run();
          });
    }
  }
}
