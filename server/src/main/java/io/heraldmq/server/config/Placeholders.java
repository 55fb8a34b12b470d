package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Fills in {@code ${name}} and {@code ${name:default}}, which may nest. */
final class Placeholders {
  private static final String DATA = "activemq.data";
  private static final int MAX_LOOKUPS_PER_VALUE = 100;
  private static final int MAX_VALUE_LENGTH = 65_536;
  // After a quote, %word% is the pattern of a LIKE in a selector.
  private static final Pattern TEMPLATE_BLANK =
      Pattern.compile("^[^']*%[A-Za-z][\\w.-]{2,}+%|###|@[A-Z_]{3,}+@|\\{\\{");

  private final Properties systemProperties;
  private final Map<String, String> environment;
  private final Optional<Path> dataOption;
  private final Map<String, String> overSystem = new HashMap<>();
  private final Map<String, String> underSystem = new HashMap<>();
  private final Map<String, String> folders;
  private final List<Path> absentFiles = new ArrayList<>();
  private int lookups;

  Placeholders(
      Properties systemProperties,
      Map<String, String> environment,
      Path conf,
      Optional<Path> dataOption) {
    this.systemProperties = systemProperties;
    this.environment = environment;
    this.dataOption = dataOption;
    String base = (conf.endsWith("conf") ? conf.resolveSibling("") : conf).toString();
    folders =
        Map.of(
            DATA,
            Path.of("data").toAbsolutePath().toString(),
            "activemq.conf",
            conf.toString(),
            "activemq.base",
            base,
            "activemq.home",
            base);
  }

  /** As in Spring, an earlier source wins over a later one. */
  void add(Map<String, String> properties, boolean overridesSystem) {
    properties.forEach((overridesSystem ? overSystem : underSystem)::putIfAbsent);
  }

  void noteAbsent(Path file) {
    absentFiles.add(file);
  }

  /** The data directory of a broker that names none. */
  Path dataDirectory() {
    return Values.path(expand("${" + DATA + "}"));
  }

  String expand(String text) {
    if (text.contains("#{")) {
      throw new BadValueException(
          "holds a #{...} blank or Spring expression; write the value, or a ${...} placeholder");
    }
    if (TEMPLATE_BLANK.matcher(text).find()) {
      throw new BadValueException("holds a template's blank that was never filled in");
    }
    lookups = 0;
    return fill(text);
  }

  private String fill(String text) {
    var filled = new StringBuilder();
    int position = 0;
    for (int start; (start = text.indexOf("${", position)) >= 0; ) {
      int end = indexOutsideBraces(text, '}', start + 2);
      if (end < 0) {
        throw new BadValueException("has a ${ with no closing }");
      }
      filled.append(text, position, start).append(resolve(text.substring(start + 2, end)));
      requireShort(filled.length());
      position = end + 1;
    }
    requireShort(filled.length() + text.length() - position);
    return filled.append(text, position, text.length()).toString();
  }

  private String resolve(String placeholder) {
    if (++lookups > MAX_LOOKUPS_PER_VALUE) {
      throw new BadValueException(
          "needs over " + MAX_LOOKUPS_PER_VALUE + " placeholders; does one refer to itself?");
    }
    requireShort(placeholder.length());
    int colon = indexOutsideBraces(placeholder, ':', 0);
    String name = fill(colon < 0 ? placeholder : placeholder.substring(0, colon));
    if (name.equals(DATA) && dataOption.isPresent()) {
      return dataOption.get().toString();
    }
    Optional<String> value = lookUp(name);
    if (value.isEmpty() && colon < 0) {
      throw new BadValueException(
          "${%s} has no value; set it in the environment, with -D in HERALD_OPTS, or in %s"
              .formatted(
                  name,
                  absentFiles.isEmpty()
                      ? "a properties file"
                      : absentFiles.get(0) + ", which is absent"));
    }
    return fill(value.orElseGet(() -> placeholder.substring(colon + 1)));
  }

  private Optional<String> lookUp(String name) {
    String variable = name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    return Optional.ofNullable(overSystem.get(name))
        .or(() -> Optional.ofNullable(systemProperties.getProperty(name)))
        .or(() -> Optional.ofNullable(environment.get(name)))
        .or(() -> Optional.ofNullable(environment.get(variable)))
        .or(() -> Optional.ofNullable(underSystem.get(name)))
        .or(() -> Optional.ofNullable(folders.get(name)));
  }

  private static void requireShort(int length) {
    if (length > MAX_VALUE_LENGTH) {
      throw new BadValueException("is longer than " + MAX_VALUE_LENGTH + " characters");
    }
  }

  private static int indexOutsideBraces(String text, char wanted, int from) {
    int depth = 0;
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == wanted && depth == 0) {
        return i;
      }
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    }
    return -1;
  }
}
