package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connector's URI, taken apart. No error quotes it, since an option may be a password. */
record ConnectorUri(String scheme, String host, int port, Map<String, String> options) {
  private static final int MAX_PORT = 65_535;

  static String schemeOf(String text) {
    return text.substring(0, Math.max(0, text.indexOf(':'))).toLowerCase(Locale.ROOT);
  }

  static ConnectorUri parse(String text) {
    URI uri;
    try {
      uri = new URI(text).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new BadValueException(
          "is not a URI: %s, at character %d".formatted(e.getReason(), e.getIndex() + 1));
    }
    if (uri.getHost() == null
        || uri.getPort() < 0
        || uri.getPort() > MAX_PORT
        || uri.getUserInfo() != null
        || uri.getFragment() != null
        || uri.getPath().length() > 1) {
      throw new BadValueException(
          "must be like tcp://host:61616?option=value, with a port up to " + MAX_PORT);
    }
    String host = uri.getHost().replace("[", "").replace("]", "");
    return new ConnectorUri(schemeOf(text), host, uri.getPort(), parseOptions(uri.getQuery()));
  }

  static Map<String, String> parseOptions(@Nullable String query) {
    Map<String, String> options = new LinkedHashMap<>();
    for (String option : query == null ? new String[0] : query.split("&", -1)) {
      int equals = option.indexOf('=');
      if (equals > 0) {
        String name = option.substring(0, equals);
        if (options.put(name, option.substring(equals + 1)) != null) {
          throw new BadValueException("has the option " + name + " twice");
        }
      } else if (!option.isEmpty()) {
        throw new BadValueException("has an option that is not of the form name=value");
      }
    }
    return options;
  }
}
