package io.heraldmq.store;

import io.heraldmq.message.ProducerId;
import io.heraldmq.store.format.ByteWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers what producers have sent, across restarts, so that a repeat can be told. */
public final class SendLedger {
  /** Marks a bridge's numbers, which no crowd of producers may push out while it is down. */
  public static final long BRIDGE_SESSION = Long.MIN_VALUE;

  private static final int MOST_OPEN = 65_536;

  // Apart from the open ones, because JmsTemplate's producer for each send would crowd those out.
  private static final int MOST_CLOSED = 1_024;

  private final Table open = new Table(MOST_OPEN, true);
  private final Table closed = new Table(MOST_CLOSED, false);
  private final Table bridged = new Table(MOST_OPEN, true);
  private final List<SentNumbers> unsaved = new ArrayList<>();

  SendLedger() {}

  public SentNumbers of(ProducerId producer) {
    SentNumbers numbers = tableOf(producer).entries.get(producer);
    if (numbers == null) {
      numbers = closed.remove(producer);
      numbers = numbers == null ? new SentNumbers(producer) : numbers;
      tableOf(producer).keep(numbers);
    }
    return numbers;
  }

  public long heapBytes() {
    return open.bytes + bridged.bytes;
  }

  /** Forgets the longest-resting producer of the larger table. It must have some heap. */
  public void forgetOldest() {
    (open.bytes >= bridged.bytes ? open : bridged).forgetOldest();
  }

  /** Has these numbers stored in the same batch as the message that they cover. */
  public void save(SentNumbers numbers) {
    if (!numbers.unsaved) {
      numbers.unsaved = true;
      numbers.everSaved = true;
      unsaved.add(numbers);
    }
  }

  /** Adds the sends of a transaction that has succeeded. */
  public void merge(SentNumbers sends, boolean durable) {
    SentNumbers numbers = closed.entries.get(sends.producer());
    numbers = numbers == null ? of(sends.producer()) : numbers;
    numbers.addAll(sends);
    if (durable) {
      save(numbers);
    }
  }

  /** The producer will not come back, so it may be forgotten soon. */
  public void retire(ProducerId producer) {
    SentNumbers numbers = open.remove(producer);
    if (numbers != null) {
      closed.keep(numbers);
    }
  }

  void restore(SentNumbers numbers) {
    tableOf(numbers.producer()).keep(numbers);
  }

  boolean hasUnsaved() {
    return !unsaved.isEmpty();
  }

  void writeUnsaved(Operations operations) {
    for (SentNumbers numbers : unsaved) {
      numbers.unsaved = false;
      operations.sent(numbers);
    }
    unsaved.clear();
  }

  void writeAll(ByteWriter out) {
    Stream.of(closed, open, bridged)
        .flatMap(table -> table.entries.values().stream())
        .filter(numbers -> numbers.everSaved)
        .forEach(numbers -> Operations.writeSent(out, numbers));
  }

  private Table tableOf(ProducerId producer) {
    return producer.session() == BRIDGE_SESSION ? bridged : open;
  }

  /** Forgets its oldest producers once they are too many, or their IDs too long for the heap. */
  private static final class Table {
    private static final int HEAP_SHARES = 8;
    private static final int ENTRY_BYTES = 256;

    final Map<ProducerId, SentNumbers> entries;
    private final int most;
    private final long mostBytes = Runtime.getRuntime().maxMemory() / HEAP_SHARES;
    private long bytes;

    Table(int most, boolean useRenews) {
      this.most = most;
      entries = new LinkedHashMap<>(16, 0.75f, useRenews);
    }

    void keep(SentNumbers numbers) {
      if (entries.put(numbers.producer(), numbers) == null) {
        bytes += bytesOf(numbers.producer());
      }
      while (entries.size() > most || bytes > mostBytes) {
        forgetOldest();
      }
    }

    void forgetOldest() {
      remove(entries.keySet().iterator().next());
    }

    @Nullable SentNumbers remove(ProducerId producer) {
      SentNumbers numbers = entries.remove(producer);
      bytes -= numbers == null ? 0 : bytesOf(producer);
      return numbers;
    }

    private static int bytesOf(ProducerId producer) {
      return ENTRY_BYTES + Character.BYTES * producer.connectionId().length();
    }
  }
}
