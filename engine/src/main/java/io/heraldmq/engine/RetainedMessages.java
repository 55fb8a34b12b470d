package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.BodyType;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Cursor;
import io.heraldmq.store.Entry;
import io.heraldmq.store.Placement;
import io.heraldmq.store.Shortage;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Each topic's retained message. They share one backlog, and the heap holds only their names. */
final class RetainedMessages {
  private static final String BACKLOG_KEY = "retained-backlog";
  private static final String KEY = "retained/";
  private static final long SWEEP_MILLIS = 60_000;

  /**
   * @param serial rises with each message that is kept
   */
  record Kept(Entry entry, long expiration, long serial) {
    boolean hasExpired(long nowMillis) {
      return expiration > 0 && expiration < nowMillis;
    }
  }

  /**
   * What a send does to its topic's retained message. It needs no message in memory.
   *
   * @param body null to clear it
   */
  record Change(String topic, @Nullable Body body, long expiration) {}

  final NavigableMap<String, Kept> byTopic = new TreeMap<>();

  private final Core core;
  private final Quota quota;
  private final Map<Subscription, RetainedFeed> feeds = new LinkedHashMap<>();
  private @Nullable Backlog backlog;
  private @Nullable Cursor cursor;
  private long lastSerial;
  private long sweptMillis;

  RetainedMessages(Core core) {
    this.core = core;
    quota = core.quotas.ofThings("retained messages", 4_096, 1_024);
  }

  void restore() {
    core.readCatalog(
        KEY,
        (topic, in) -> {
          Entry entry = backlog().take(in.smallNumber(), in.number());
          // The store drops an entry whose message it finds damaged.
          if (entry != null) {
            install(topic, entry, in.number());
          }
        });
  }

  /** To clear a retained message always fits. */
  void checkRoom(Message message) throws Refusal {
    if (!isRetained(message) || isEmpty(message)) {
      return;
    }
    Shortage shortage = core.store.shortage(true);
    if (shortage != null) {
      throw new Refusal(
          Refusal.Kind.NO_SPACE,
          "The message cannot be retained: %s is reached".formatted(shortage.limitName()));
    }
    if (!byTopic.containsKey(message.destination().name())) {
      quota.check();
    }
  }

  /** Null if the message does not ask to be retained. */
  static @Nullable Change changeBy(Message message, Body body) {
    if (!isRetained(message)) {
      return null;
    }
    Body stored = body.isPersistent() ? body : new Body(message, true);
    return new Change(
        message.destination().name(),
        isEmpty(message) ? null : stored,
        Math.max(0, message.expiration()));
  }

  void apply(Change change, long gate) {
    remove(change.topic());
    if (change.body() == null) {
      return;
    }
    backlog().add(change.body(), Placement.PLAIN, gate);
    // Every other entry is taken, and the page of a new one is in memory.
    cursor = cursor == null ? backlog().cursor() : cursor;
    cursor.locate(() -> {});
    Entry entry = cursor.take();
    var reference = new ByteWriter();
    entry.writeReference(reference);
    core.store.put(KEY + change.topic(), reference.number(change.expiration()).toBytes());
    install(change.topic(), entry, change.expiration());
  }

  /**
   * Gives the subscription those that it matches, in place of any that were still to come.
   *
   * @param retroactive whether it also gets what the topics' recovery policies have kept
   */
  void sendTo(Subscription subscription, boolean retroactive) {
    if (!byTopic.isEmpty() && !subscription.topics.isEmpty()) {
      var feed = new RetainedFeed(core, subscription, lastSerial, retroactive);
      feeds.remove(subscription);
      if (feed.advance()) {
        feeds.put(subscription, feed);
      }
    }
  }

  void onTick(long steadyMillis) {
    if (!feeds.isEmpty()) {
      feeds.values().removeIf(feed -> !feed.advance());
    }
    if (steadyMillis - sweptMillis >= SWEEP_MILLIS) {
      sweptMillis = steadyMillis;
      long nowMillis = core.clock.epochMillis();
      List<String> expired =
          byTopic.entrySet().stream()
              .filter(kept -> kept.getValue().hasExpired(nowMillis))
              .map(Map.Entry::getKey)
              .toList();
      expired.forEach(this::remove);
    }
  }

  private static boolean isRetained(Message message) {
    return message.destination().kind() == Destination.Kind.TOPIC
        && Retention.has(message, Retention.RETAIN);
  }

  private static boolean isEmpty(Message message) {
    byte[] content = message.content();
    int lengthBytes = message.bodyType() == BodyType.TEXT ? Integer.BYTES : 0;
    return content == null || content.length <= lengthBytes;
  }

  private void install(String topic, Entry entry, long expiration) {
    byTopic.put(topic, new Kept(entry, expiration, ++lastSerial));
    quota.add(weightOf(topic));
  }

  private void remove(String topic) {
    Kept kept = byTopic.remove(topic);
    if (kept != null) {
      kept.entry().remove();
      core.store.delete(KEY + topic);
      quota.add(-weightOf(topic));
    }
  }

  /** The heap holds its name twice. */
  private static int weightOf(String topic) {
    return 1 + topic.length() / 256;
  }

  private Backlog backlog() {
    if (backlog == null) {
      if (!core.store.catalog().containsKey(BACKLOG_KEY)) {
        core.store.put(BACKLOG_KEY, new ByteWriter().number(core.newBacklogId()).toBytes());
      }
      byte[] id = requireNonNull(core.store.catalog().get(BACKLOG_KEY));
      backlog = core.store.backlog(new ByteReader(id).number());
    }
    return backlog;
  }
}
