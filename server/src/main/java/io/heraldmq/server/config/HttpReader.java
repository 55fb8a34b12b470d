package io.heraldmq.server.config;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.heraldmq.protocols.http.Sites;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Reads the attributes of {@code <broker>} that concern HTTP. */
final class HttpReader {
  private static final String HOST = "(\\[[0-9a-f:.]+]|[a-z0-9._-]+)";

  private HttpReader() {}

  static HttpConfig read(Element broker) {
    return new HttpConfig(
        new Sites(
            list(broker, "allowedHosts", HttpReader::host),
            list(broker, "allowedOrigins", HttpReader::origin)),
        broker.value("blobStoreLimit", Values::bytes).orElse(HttpConfig.DEFAULTS.blobBytes()));
  }

  private static Set<String> list(Element broker, String name, UnaryOperator<String> parser) {
    return broker
        .value(
            name,
            text ->
                Values.names(text.toLowerCase(Locale.ROOT)).stream()
                    .map(entry -> entry.equals(Sites.ANY) ? entry : parser.apply(entry))
                    .collect(toUnmodifiableSet()))
        .orElse(Set.of());
  }

  private static String host(String text) {
    if (!text.matches(HOST)) {
      throw new BadValueException("must be host names with no port, such as mq.example.com");
    }
    return text;
  }

  /** As a browser writes it: with no slash at the end, and no port that goes without saying. */
  private static String origin(String text) {
    if (!text.matches("[a-z][a-z0-9+.-]*://" + HOST + "(:\\d{1,5})?/?")) {
      throw new BadValueException("must be origins with no path, such as https://shop.example.com");
    }
    return text.replaceFirst("/$", "")
        .replaceFirst("^(?:(http://.*):80|(https://.*):443)$", "$1$2");
  }
}
