package io.heraldmq.engine;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MalformedBytesException;
import io.heraldmq.store.format.NameFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The catalog of a store that no engine has open, and from which batches may be missing. */
final class StoredCatalog {
  static final String PREPARED = "prepared/";
  static final String PREPARED_RETAINED = "prepared-retained/";

  private static final String NEXT_ID = "next-backlog-id";
  private static final String QUEUE = "queue/";
  private static final String SUBSCRIPTION = "subscription/";
  private static final String RETAINED_BACKLOG = "retained-backlog";

  final Map<String, byte[]> entries;

  /** In words, by backlog ID. */
  final Map<Long, String> holders = new HashMap<>();

  /** The backlogs that hold the broker's own records, and no client's messages. */
  final Set<Long> records = new HashSet<>();

  /** Names the entries that are left out because they make no sense. */
  final List<String> unreadable = new ArrayList<>();

  private final Map<SubscriptionName, Long> subscriptions = new HashMap<>();
  private long highestId;

  /** Leaves out what depends on an entry that is not there, which an engine could not restore. */
  StoredCatalog(Map<String, byte[]> stored) {
    entries = new LinkedHashMap<>(stored);
    stored.forEach(
        (key, value) -> {
          try {
            read(key, value);
          } catch (MalformedBytesException | NumberFormatException e) {
            unreadable.add(key);
            entries.remove(key);
          }
        });
  }

  /** The backlog ID of the queue, which is made if need be. */
  long obtainQueue(String name) {
    byte[] value =
        entries.computeIfAbsent(
            QUEUE + name, key -> new ByteWriter().number(++highestId).toBytes());
    skipIds(Set.of());
    return new ByteReader(value).number();
  }

  /** Makes sure that no new backlog gets one of these IDs, or one that the catalog names. */
  void skipIds(Set<Long> used) {
    highestId =
        Stream.of(used, holders.keySet(), List.of(highestId))
            .flatMap(ids -> ids.stream())
            .reduce(0L, Math::max);
    entries.put(NEXT_ID, new ByteWriter().number(highestId + 1).toBytes());
  }

  static long idAtEndOf(String key) {
    return Long.parseLong(key.substring(key.lastIndexOf('/') + 1));
  }

  private void read(String key, byte[] value) {
    var in = new ByteReader(value);
    switch (key.contains("/") ? key.substring(0, key.indexOf('/') + 1) : key) {
      case QUEUE -> holders.put(in.number(), "queue://" + key.substring(QUEUE.length()));
      case SUBSCRIPTION -> readSubscription(idAtEndOf(key), in);
      case PREPARED -> {
        // Only to learn whether it can be read to its end.
        PreparedTransactions.withSendsAt(Set.of(), value);
        holders.put(
            idAtEndOf(key), "the prepared transaction " + NameFormat.optionalTransactionId(in));
      }
      case PREPARED_RETAINED -> {
        PreparedTransactions.withRetainedAt(Set.of(), value);
        require(PREPARED + idAtEndOf(key), key);
      }
      case "scheduler" -> holders.put(in.number(), "the scheduled messages");
      case RETAINED_BACKLOG -> holders.put(in.number(), "the retained messages");
      case "events/" -> {
        if (key.startsWith("events/volume/")) {
          addRecords(idAtEndOf(key), "the event history");
        }
      }
      case "trail/" -> addRecords(idAtEndOf(key), "the traces");
      case NEXT_ID -> highestId = Math.max(highestId, in.number() - 1);
      case "transfer-series/" -> highestId = Math.max(highestId, idAtEndOf(key));
      case "retained/" -> require(RETAINED_BACKLOG, key);
      case Session.NOTE_KEY -> require(Session.KEY + in.text(), key);
      default -> {}
    }
  }

  private void readSubscription(long id, ByteReader in) {
    var name = new SubscriptionName(in.text(), in.text());
    holders.put(
        id, "the subscription to %s with %s".formatted(DurableTerms.read(in).destination(), name));
    // The catalog is oldest first, so this is one whose end was in a lost batch.
    Long replaced = subscriptions.put(name, id);
    if (replaced != null) {
      entries.remove(SUBSCRIPTION + replaced);
      holders.remove(replaced);
    }
  }

  private void addRecords(long id, String holder) {
    holders.put(id, holder);
    records.add(id);
  }

  private void require(String neededKey, String key) {
    if (!entries.containsKey(neededKey)) {
      entries.remove(key);
    }
  }
}
