package io.heraldmq.engine;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.NameFormat;
import io.heraldmq.store.format.StoredText;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers each destination's latest {@code _AMQ_DUPL_ID} values, as 64 bits of their SHA-256.
 * Those of stored messages are stored too, in the same batch.
 */
final class SendOnce {
  static final long NONE = 0;

  static final String PROPERTY = "_AMQ_DUPL_ID";
  private static final String KEY = "once/";
  private static final int CHUNK_KEYS = 64;
  private static final int NAME_CHARACTERS_FOR_ONE_KEY = 16;

  /** A catalog entry's worth of keys. The entry repeats the destination's name. */
  private record Chunk(long number, LongArrayList keys, int nameWeight) {
    Chunk(long number, Destination destination) {
      this(number, new LongArrayList(), destination.name().length() / NAME_CHARACTERS_FOR_ONE_KEY);
    }

    int weight() {
      return keys.size() + nameWeight;
    }
  }

  private record Name(Destination destination, boolean stored) {}

  private static final class Window {
    final LongOpenHashSet keys = new LongOpenHashSet();
    final ArrayDeque<Chunk> chunks = new ArrayDeque<>();
  }

  private final Core core;
  private final MessageDigest digest;
  private final Map<Name, Window> windows = new HashMap<>();
  private final Quota keyCount;
  private long nextChunk;

  SendOnce(Core core) {
    this.core = core;
    keyCount = core.quotas.ofThings("send-once IDs", 256, 32);
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }

  void restore() {
    // The catalog gives its entries oldest first.
    core.readCatalog(
        KEY,
        (suffix, in) -> {
          Destination destination = NameFormat.destination(in);
          Window window =
              windows.computeIfAbsent(new Name(destination, true), name -> new Window());
          var chunk = new Chunk(Long.parseLong(suffix), destination);
          while (in.hasMore()) {
            chunk.keys().add(in.number());
          }
          window.chunks.add(chunk);
          window.keys.addAll(chunk.keys());
          keyCount.add(chunk.weight());
          nextChunk = Math.max(nextChunk, chunk.number() + 1);
        });
  }

  /** The scope sets apart IDs that share a window but not a destination. */
  long keyOf(Message message, String scope) {
    Object id =
        message.properties() == null ? null : MessageProperties.get(message.properties(), PROPERTY);
    // A message that another broker hands back is no repeat of itself.
    if (id == null
        || core.config.sendOnceWindow() <= 0
        || message.brokerPath().contains(core.origin().brokerId())) {
      return NONE;
    }
    byte[] bytes = id instanceof byte[] raw ? raw : StoredText.encode(id.toString());
    digest.update(new ByteWriter().text(scope).toBytes());
    long key = ByteBuffer.wrap(digest.digest(bytes)).getLong();
    return key == NONE ? 1 : key;
  }

  /** Returns false if the destination has had this key. */
  boolean add(Destination destination, long key, boolean stored) {
    // A stored message is never dropped for the sake of one that a crash would lose.
    Window storedOnes = windows.get(new Name(destination, true));
    if (storedOnes != null && storedOnes.keys.contains(key)) {
      return false;
    }
    var name = new Name(destination, stored);
    Window window = windows.computeIfAbsent(name, unused -> new Window());
    if (!window.keys.add(key)) {
      return false;
    }
    if (window.chunks.isEmpty() || window.chunks.getLast().keys().size() == CHUNK_KEYS) {
      window.chunks.add(new Chunk(nextChunk++, destination));
      keyCount.add(window.chunks.getLast().weight());
    }
    Chunk chunk = window.chunks.getLast();
    chunk.keys().add(key);
    keyCount.add(1);
    if (stored) {
      var out = new ByteWriter();
      NameFormat.write(out, destination);
      chunk.keys().forEach((long each) -> out.number(each));
      core.store.put(KEY + chunk.number(), out.toBytes());
    }
    while (window.keys.size() - window.chunks.getFirst().keys().size()
        >= core.config.sendOnceWindow()) {
      forgetOldest(window);
    }
    if (keyCount.isSpent()) {
      forgetOldest(
          Collections.max(windows.values(), Comparator.comparingInt(each -> each.keys.size())));
    }
    return true;
  }

  void onRemoved(Destination destination) {
    if (destination.equals(Schedules.NAME)) {
      // That window is the scheduler's, which is never removed.
      return;
    }
    for (boolean stored : List.of(true, false)) {
      Window window = windows.remove(new Name(destination, stored));
      while (window != null && !window.chunks.isEmpty()) {
        forgetOldest(window);
      }
    }
  }

  private void forgetOldest(Window window) {
    Chunk chunk = window.chunks.removeFirst();
    chunk.keys().forEach((long key) -> window.keys.remove(key));
    keyCount.add(-chunk.weight());
    core.store.delete(KEY + chunk.number());
  }
}
