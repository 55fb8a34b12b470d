package io.heraldmq.openwire;

import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.MessageProperties;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that one side proposes in its first frame.
 *
 * @param cacheSize 0 stands for the largest
 * @param maxFrameBytes 0 for no limit
 * @param maxInactivityMillis 0 switches the checks for silence off
 */
public record Offer(
    int version,
    boolean tight,
    boolean cache,
    int cacheSize,
    boolean stackTraces,
    long maxFrameBytes,
    long maxInactivityMillis,
    long inactivityDelayMillis) {
  public static final int LATEST_VERSION = 12;

  // The stock client keeps this many slots free, and loops for ever if the cache has fewer.
  private static final int MIN_CACHE_SLOTS = 100;
  private static final int MAX_CACHE_SLOTS = 16_383;
  private static final long USUAL_DELAY_MILLIS = 10_000;

  private static final String TIGHT = "TightEncodingEnabled";
  private static final String CACHE = "CacheEnabled";
  private static final String CACHE_SIZE = "CacheSize";
  private static final String STACK_TRACES = "StackTraceEnabled";
  private static final String MAX_FRAME = "MaxFrameSize";
  private static final String INACTIVITY = "MaxInactivityDuration";
  private static final String INACTIVITY_DELAY = "MaxInactivityDurationInitalDelay"; // spelt so

  /** Herald's own offer. The cache size is brought within what the stock client can work with. */
  public static Offer of(
      boolean tight, boolean cache, int cacheSize, long maxFrameBytes, long maxInactivityMillis) {
    int slots = Math.max(MIN_CACHE_SLOTS, Math.min(slots(cacheSize), MAX_CACHE_SLOTS));
    return new Offer(
        LATEST_VERSION,
        tight,
        cache,
        slots,
        false,
        maxFrameBytes,
        maxInactivityMillis,
        USUAL_DELAY_MILLIS);
  }

  /**
   * Reads the peer's offer. A setting that it leaves out is off, or 0.
   *
   * @throws MalformedFrameException if it cannot be read
   */
  public static Offer from(WireFormatInfo info) {
    Map<String, @Nullable Object> settings;
    try {
      settings = MessageProperties.decode(info.properties());
    } catch (MalformedPropertiesException e) {
      throw new MalformedFrameException(
          "The handshake's settings cannot be read: " + e.getMessage());
    }
    int cacheSize = number(settings, CACHE_SIZE).intValue();
    if (cacheSize < 0) {
      throw new MalformedFrameException("The handshake's cache size is negative");
    }
    return new Offer(
        info.version(),
        isOn(settings, TIGHT),
        isOn(settings, CACHE),
        cacheSize,
        isOn(settings, STACK_TRACES),
        number(settings, MAX_FRAME).longValue(),
        number(settings, INACTIVITY).longValue(),
        number(settings, INACTIVITY_DELAY).longValue());
  }

  public WireFormatInfo toInfo() {
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("ProviderName", "Herald");
    // Unless both sides ask for this, the stock client leaves Nagle's delay on.
    settings.put("TcpNoDelayEnabled", true);
    settings.put("SizePrefixDisabled", false);
    settings.put(TIGHT, tight);
    settings.put(CACHE, cache);
    settings.put(CACHE_SIZE, cacheSize);
    settings.put(STACK_TRACES, stackTraces);
    settings.put(MAX_FRAME, maxFrameBytes);
    settings.put(INACTIVITY, maxInactivityMillis);
    settings.put(INACTIVITY_DELAY, inactivityDelayMillis);
    return new WireFormatInfo(version, MessageProperties.encode(settings));
  }

  /** Works out what the peer, given this offer, works out too. */
  public Agreement agreeWith(Offer theirs) {
    return new Agreement(
        (int) lowestLimit(LATEST_VERSION, version, theirs.version),
        tight && theirs.tight,
        cache && theirs.cache ? slots(Math.min(cacheSize, theirs.cacheSize)) : 0,
        stackTraces && theirs.stackTraces,
        (int) lowestLimit(Codec.MAX_FRAME_BYTES, maxFrameBytes, theirs.maxFrameBytes),
        Math.max(0, Math.min(maxInactivityMillis, theirs.maxInactivityMillis)),
        Math.max(0, Math.min(inactivityDelayMillis, theirs.inactivityDelayMillis)));
  }

  private static int slots(int cacheSize) {
    return cacheSize == 0 ? MAX_CACHE_SLOTS : cacheSize;
  }

  /** A limit of 0 or less is no limit. */
  private static long lowestLimit(long ceiling, long ours, long theirs) {
    return LongStream.of(ours, theirs).filter(limit -> limit > 0).reduce(ceiling, Math::min);
  }

  private static boolean isOn(Map<String, @Nullable Object> settings, String name) {
    return settings.get(name) instanceof Boolean on && on;
  }

  private static Number number(Map<String, @Nullable Object> settings, String name) {
    return settings.get(name) instanceof Number number ? number : 0;
  }
}
