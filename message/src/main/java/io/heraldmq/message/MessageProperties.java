package io.heraldmq.message;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes properties in OpenWire's form, which map bodies share. Null bytes mean none.
 *
 * <p>A value is null, a boxed primitive, a {@code String}, a {@code byte[]}, or a {@code List} or
 * string-keyed {@code Map} of values. If a name repeats, the last wins. Bad bytes raise {@link
 * MalformedPropertiesException}, and a value with no encoding {@link IllegalArgumentException}.
 */
public final class MessageProperties {
  /** How deep maps and lists may nest, counting the outermost map. The stock client reads 127. */
  public static final int MAX_DEPTH = 64;

  private static final int USUAL_ENTRY_BYTES = 64;

  private MessageProperties() {}

  /** Allocates nothing. The other methods never find bytes that pass here malformed. */
  public static void validate(byte @Nullable [] bytes) {
    if (bytes == null) {
      return;
    }
    int end = PropertyScan.endOfMap(bytes, 0, 1, true);
    if (end != bytes.length) {
      throw new MalformedPropertiesException("more bytes follow the last property", end);
    }
  }

  /** Decodes this value alone. */
  public static @Nullable Object get(byte @Nullable [] bytes, String name) {
    if (bytes == null) {
      return null;
    }
    int found = -1;
    int at = Integer.BYTES;
    for (int left = PropertyScan.entryCount(bytes, 0); left > 0; left--) {
      int valueAt = PropertyScan.endOfText(bytes, at, false);
      if (ModifiedUtf8.spells(bytes, at + Short.BYTES, valueAt, name)) {
        found = valueAt;
      }
      at = PropertyScan.endOfValue(bytes, valueAt, 1, false);
    }
    return found < 0 ? null : PropertyReader.value(ByteBuffer.wrap(bytes, found, at - found));
  }

  /** Returns a new map in the encoded order, which the caller may change. */
  public static Map<String, @Nullable Object> decode(byte @Nullable [] bytes) {
    if (bytes == null) {
      return new LinkedHashMap<>();
    }
    validate(bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return PropertyReader.map(in, in.getInt());
  }

  public static byte[] encode(Map<String, ? extends @Nullable Object> values) {
    return with(null, values);
  }

  /** Adds or replaces values. The other entries are copied byte for byte. */
  public static byte[] with(
      byte @Nullable [] bytes, Map<String, ? extends @Nullable Object> values) {
    var writer =
        new PropertyWriter((bytes == null ? 0 : bytes.length) + values.size() * USUAL_ENTRY_BYTES);
    if (bytes != null) {
      copyExcept(bytes, values.keySet(), writer);
    }
    writer.addAll(values);
    return writer.toBytes();
  }

  /** Copies the other entries byte for byte. Returns null if none is left. */
  public static byte @Nullable [] without(byte @Nullable [] bytes, Set<String> names) {
    if (bytes == null) {
      return null;
    }
    var writer = new PropertyWriter(bytes.length);
    copyExcept(bytes, names, writer);
    return writer.isEmpty() ? null : writer.toBytes();
  }

  private static void copyExcept(byte[] bytes, Set<String> names, PropertyWriter writer) {
    int at = Integer.BYTES;
    for (int left = PropertyScan.entryCount(bytes, 0); left > 0; left--) {
      int valueAt = PropertyScan.endOfText(bytes, at, false);
      int end = PropertyScan.endOfValue(bytes, valueAt, 1, false);
      if (!names.contains(ModifiedUtf8.decode(bytes, at + Short.BYTES, valueAt))) {
        writer.copyEntry(bytes, at, end);
      }
      at = end;
    }
  }
}
