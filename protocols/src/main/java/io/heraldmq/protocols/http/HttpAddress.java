package io.heraldmq.protocols.http;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the HTTP port listens.
 *
 * @param port 0 takes any free one
 * @param orFreePort whether a free port will do when this one is taken
 */
public record HttpAddress(String host, int port, boolean orFreePort) {
  public static final HttpAddress USUAL = new HttpAddress("127.0.0.1", 8161, true);
  public static final HttpAddress FREE = new HttpAddress("127.0.0.1", 0, false);

  /**
   * @throws IllegalArgumentException unless the text is HOST:PORT
   */
  public static HttpAddress parse(String text) {
    Matcher parts = Pattern.compile("(\\[[^]]+]|[^:/\\s]+):(\\d{1,5})").matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw new IllegalArgumentException("must be HOST:PORT, such as 127.0.0.1:8161");
    }
    return new HttpAddress(parts.group(1), Integer.parseInt(parts.group(2)), false);
  }
}
