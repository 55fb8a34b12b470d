package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.heraldmq.store.format.MessageFormat;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the broker keeps for a client ID between connections: a will, and notes that only the
 * protocol understands. It is in the catalog, unless it has nothing that a restart would need.
 */
public final class Session {
  public static final long NEVER = Long.MAX_VALUE;

  static final String KEY = "session/";
  static final String NOTE_KEY = "session-note/";

  private static final long CONNECTED = 0;
  private static final int OWN_HEAP_BYTES = 512;
  private static final int NOTE_HEAP_BYTES = 256;

  /** What a note keeps alive: the durable subscription that is named as its key. */
  public enum Claim {
    NONE,
    SUBSCRIPTION,
    /** It ends with the last session that claims it. */
    SHARED_SUBSCRIPTION
  }

  public record Note(Claim claim, byte[] value) {}

  final String clientId;

  /** Null if nobody checked who it was. */
  @Nullable String owner;

  @Nullable Will will;

  /** Its place in the timetable of {@link Sessions}. */
  long dueMillis = NEVER;

  private final Core core;
  private final Map<String, Note> notes = new LinkedHashMap<>(2);
  private @Nullable Client client;
  private long expiryMillis;
  private long leftMillis = CONNECTED;
  private int storedHeapBytes;
  private boolean resumed;

  Session(Core core, String clientId) {
    this.core = core;
    this.clientId = clientId;
  }

  /** Whether an earlier connection left it. */
  public boolean isResumed() {
    return resumed;
  }

  /** Oldest first. */
  public Map<String, Note> notes() {
    return Collections.unmodifiableMap(notes);
  }

  /** Whether the heap has room for more notes. {@link #put} itself refuses nothing. */
  public boolean hasRoom() {
    return !core.sessions.heapBytes.isSpent();
  }

  public void checkRoom() throws Refusal {
    core.sessions.heapBytes.check();
  }

  /** A note that replaces another must have the same claim. */
  public void put(String key, Claim claim, byte[] value) {
    install(key, new Note(claim, value));
    core.store.put(
        catalogKey(key),
        new ByteWriter().text(clientId).text(key).text(claim.name()).bytes(value).toBytes());
    if (storedHeapBytes == 0) {
      save();
    }
  }

  /** Close the consumer of a subscription that it claims first. */
  public void remove(String key) {
    Note note = notes.remove(key);
    if (note != null) {
      core.sessions.heapBytes.add(-heapBytesOf(key, note));
      core.store.delete(catalogKey(key));
      core.sessions.release(this, key, note.claim());
    }
  }

  /** Nothing more is written to the client until the notes so far are durable. */
  public void commitBeforeOutput() {
    requireNonNull(client).outbox.add(core.store.latestBatch(), () -> {});
  }

  /** The client's next replies wait for every change so far, an earlier connection's too. */
  public void vouchForState() {
    requireNonNull(client).awaitEverything();
  }

  /** For how long it outlasts its connection. */
  public void setExpiry(long millis) {
    expiryMillis = millis;
    save();
  }

  public void dropWill() {
    if (will != null) {
      will = null;
      save();
    }
  }

  void attach(Client client, long expiryMillis, @Nullable Will will) {
    this.client = client;
    this.expiryMillis = expiryMillis;
    this.will = will;
    String user = client.access.identity().name();
    owner = user == null ? owner : user;
    resumed = leftMillis != CONNECTED;
    leftMillis = CONNECTED;
    save();
  }

  boolean isHeldBy(Client holder) {
    return holder.equals(client);
  }

  /** Also for one that had a connection when the broker died. */
  void detach() {
    client = null;
    if (leftMillis == CONNECTED) {
      leftMillis = core.clock.epochMillis();
      save();
    }
  }

  long endMillis() {
    long offlineMillis = core.config.offlineSubscriptionMillis();
    long millis = offlineMillis < 0 ? expiryMillis : Math.min(expiryMillis, offlineMillis);
    return millis >= NEVER - leftMillis ? NEVER : leftMillis + millis;
  }

  long willMillis() {
    return will == null ? NEVER : Math.min(endMillis(), leftMillis + will.delayMillis());
  }

  void erase() {
    List.copyOf(notes.keySet()).forEach(this::remove);
    core.store.delete(KEY + clientId);
    countStored(0);
  }

  void restore(ByteReader in) {
    owner = in.optionalText();
    expiryMillis = in.number();
    leftMillis = in.number();
    if (in.flag()) {
      long delayMillis = in.number();
      will = new Will(MessageFormat.read(in), delayMillis);
    }
    countStored(heapBytes());
  }

  void restoreNote(ByteReader in) {
    install(in.text(), new Note(Claim.valueOf(in.text()), in.bytes()));
  }

  private void install(String key, Note note) {
    Note replaced = notes.put(key, note);
    core.sessions.heapBytes.add(
        heapBytesOf(key, note) - (replaced == null ? 0 : heapBytesOf(key, replaced)));
    if (replaced == null && note.claim() == Claim.SHARED_SUBSCRIPTION) {
      core.sessions.claimShared(key);
    }
  }

  private void save() {
    if (storedHeapBytes == 0 && expiryMillis == 0 && will == null && notes.isEmpty()) {
      return;
    }
    ByteWriter out =
        new ByteWriter().text(owner).number(expiryMillis).number(leftMillis).flag(will != null);
    if (will != null) {
      MessageFormat.write(out.number(will.delayMillis()), will.message());
    }
    core.store.put(KEY + clientId, out.toBytes());
    countStored(heapBytes());
  }

  private void countStored(int bytes) {
    core.sessions.heapBytes.add(bytes - storedHeapBytes);
    storedHeapBytes = bytes;
  }

  // The catalog holds a second copy of each part.
  private int heapBytes() {
    return OWN_HEAP_BYTES
        + 2 * (clientId.length() + (will == null ? 0 : will.message().footprintBytes()));
  }

  private int heapBytesOf(String key, Note note) {
    return NOTE_HEAP_BYTES + 2 * (clientId.length() + note.value().length) + 3 * key.length();
  }

  private String catalogKey(String key) {
    return NOTE_KEY + clientId.length() + "/" + clientId + key;
  }
}
