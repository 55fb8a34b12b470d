package io.heraldmq.message;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The uncompressed body of a stream message: values as in {@link MessageProperties}, one after the
 * other, with no names and no count.
 */
public final class StreamBody {
  // What precedes the elements of a list that is the only property: count, name, tag and size.
  private static final int LIST_HEAD_BYTES = Integer.BYTES + Short.BYTES + 1 + Integer.BYTES;

  private StreamBody() {}

  public static byte[] encode(List<@Nullable Object> values) {
    byte[] property = MessageProperties.encode(Map.of("", values));
    return Arrays.copyOfRange(property, LIST_HEAD_BYTES, property.length);
  }

  /** Bad bytes raise {@link MalformedPropertiesException}. */
  public static List<@Nullable Object> decode(byte[] body) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int at = 0; at < body.length; ) {
      int end = PropertyScan.endOfValue(body, at, 1, true);
      values.add(PropertyReader.value(ByteBuffer.wrap(body, at, end - at)));
      at = end;
    }
    return values;
  }
}
