package io.heraldmq.store;

import io.heraldmq.message.ProducerId;
import io.heraldmq.store.format.ByteWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Remembers what producers have sent, across restarts, so that a repeat can be told. */
public final class SendLedger {
  /** Marks a bridge's numbers, which no crowd of producers may push out while it is down. */
  public static final long BRIDGE_SESSION = Long.MIN_VALUE;

  private static final int MOST_OPEN = 65_536;

  // Apart from the open ones, because JmsTemplate's producer for each send would crowd those out.
  private static final int MOST_CLOSED = 1_024;

  private final Map<ProducerId, SentNumbers> open = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<ProducerId, SentNumbers> closed = new LinkedHashMap<>();
  private final Map<ProducerId, SentNumbers> bridged = new LinkedHashMap<>(16, 0.75f, true);
  private final List<SentNumbers> unsaved = new ArrayList<>();

  SendLedger() {}

  public SentNumbers of(ProducerId producer) {
    SentNumbers numbers = tableOf(producer).get(producer);
    if (numbers == null) {
      numbers = closed.remove(producer);
      numbers = numbers == null ? new SentNumbers(producer) : numbers;
      keep(tableOf(producer), numbers, MOST_OPEN);
    }
    return numbers;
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
    SentNumbers numbers = closed.get(sends.producer());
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
      keep(closed, numbers, MOST_CLOSED);
    }
  }

  void restore(SentNumbers numbers) {
    keep(tableOf(numbers.producer()), numbers, MOST_OPEN);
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
        .flatMap(table -> table.values().stream())
        .filter(numbers -> numbers.everSaved)
        .forEach(numbers -> Operations.writeSent(out, numbers));
  }

  private Map<ProducerId, SentNumbers> tableOf(ProducerId producer) {
    return producer.session() == BRIDGE_SESSION ? bridged : open;
  }

  private static void keep(Map<ProducerId, SentNumbers> table, SentNumbers numbers, int most) {
    table.put(numbers.producer(), numbers);
    if (table.size() > most) {
      table.remove(table.keySet().iterator().next());
    }
  }
}
