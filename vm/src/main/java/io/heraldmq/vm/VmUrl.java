package io.heraldmq.vm;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Map;
import org.apache.activemq.util.URISupport;

/**
 * What a {@code vm://} URL asks for.
 *
 * @param creates whether to start an in-memory broker if none has the name
 * @param attributes that broker's
 */
record VmUrl(String name, long waitMillis, boolean creates, Map<String, String> attributes) {
  private static final String BROKER = "broker.";

  static VmUrl of(URI location) throws IOException, URISyntaxException {
    if (location.getAuthority() == null) {
      throw new IOException("The URL must look like vm://NAME?OPTIONS");
    }
    long waitMillis = 0;
    boolean mayCreate = true;
    boolean inMemory = false;
    Map<String, String> attributes = new HashMap<>();
    for (Map.Entry<String, String> option : URISupport.parseParameters(location).entrySet()) {
      String key = option.getKey();
      String value = String.valueOf(option.getValue());
      switch (key) {
        case "create" -> mayCreate = !value.equalsIgnoreCase("false");
        case "waitForStart" -> waitMillis = millis(value);
        case "broker.persistent" -> inMemory = value.equalsIgnoreCase("false");
        // These tune Classic's transport, or mean nothing to a broker that keeps nothing.
        case "async",
            "asyncQueueDepth",
            "marshal",
            "broker.dataDirectory",
            "broker.deleteAllMessagesOnStartup" -> {}
        default -> {
          if (!key.startsWith(BROKER)) {
            throw new IOException("Herald's vm:// has no option " + key);
          }
          attributes.put(key.substring(BROKER.length()), value);
        }
      }
    }
    return new VmUrl(location.getAuthority(), waitMillis, mayCreate && inMemory, attributes);
  }

  private static long millis(String text) throws IOException {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IOException("waitForStart must be milliseconds, not '" + text + "'", e);
    }
  }
}
