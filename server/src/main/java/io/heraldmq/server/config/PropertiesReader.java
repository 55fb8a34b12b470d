package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads Spring's placeholder configurers and the property files that they name. */
final class PropertiesReader {
  private static final String STOCK_FILE = "credentials.properties";
  private static final Pattern URL = Pattern.compile("(?!file:)[a-z]{2,}:.*");

  private static final List<Rule> RULES =
      List.of(
          notNeeded(
              "name lazy-init scope ignore-unresolvable ignore-resource-not-found",
              "only Spring uses it"));

  private final Placeholders placeholders;
  private final Path conf;
  private final Sources sources;

  PropertiesReader(Surroundings around) {
    placeholders = around.placeholders();
    conf = around.conf();
    sources = around.sources();
  }

  /** Reads {@code <context:property-placeholder>}. */
  void readShortForm(Element element) {
    Map<String, String> found = new HashMap<>();
    Charset charset = element.value("file-encoding", PropertiesReader::charset).orElse(ISO_8859_1);
    element.value("location", Values::text).ifPresent(list -> load(element, list, charset, found));
    placeholders.add(found, element.value("local-override", Values::flag).orElse(false));
    element.apply(RULES);
  }

  /** Spring's two configurers differ in whether their files win over system properties. */
  void readBean(Element bean, boolean filesWinByDefault) {
    boolean filesWin = filesWinByDefault;
    Charset charset = ISO_8859_1;
    Map<String, String> found = new HashMap<>();
    List<Element> locations = new ArrayList<>();
    for (Element property : bean.children("property")) {
      switch (property.value("name", Values::text).orElse("")) {
        case "location", "locations" -> locations.add(property);
        case "properties" -> property.child("props").ifPresent(props -> readInline(props, found));
        case "fileEncoding" -> charset = value(property, PropertiesReader::charset).orElse(charset);
        case "systemPropertiesModeName" ->
            filesWin = value(property, mode -> !mode.endsWith("_OVERRIDE")).orElse(filesWin);
        case "environment", "searchSystemEnvironment" ->
            property.judge(Verdict.NOT_NEEDED, "Herald always looks in the environment");
        case "ignoreResourceNotFound", "ignoreUnresolvablePlaceholders" ->
            property.judge(Verdict.NOT_NEEDED, "only a value that Herald needs must be found");
        default ->
            property.judge(
                Verdict.REFUSED,
                "Herald knows location, locations, properties, fileEncoding and"
                    + " systemPropertiesModeName here; correct its name, or remove it");
      }
    }
    for (Element property : locations) {
      readLocations(property, charset, found);
    }
    placeholders.add(found, filesWin);
    bean.apply(RULES);
  }

  private static <T> Optional<T> value(Element property, Function<String, T> parser) {
    return property
        .value("value", parser)
        .or(() -> property.child("value").flatMap(value -> value.content(parser)));
  }

  private static void readInline(Element props, Map<String, String> found) {
    for (Element prop : props.children("prop")) {
      Optional<String> value = prop.content(Function.identity());
      prop.value("key", Values::text)
          .ifPresent(key -> value.ifPresent(text -> found.put(key, text)));
    }
  }

  private void readLocations(Element property, Charset charset, Map<String, String> found) {
    property.value("value", Values::text).ifPresent(list -> load(property, list, charset, found));
    Element holder = property.child("list").or(() -> property.child("array")).orElse(property);
    for (Element value : holder.children("value")) {
      value.content(Values::text).ifPresent(list -> load(value, list, charset, found));
    }
  }

  private void load(Element place, String locations, Charset charset, Map<String, String> found) {
    for (String location : locations.split(",", -1)) {
      try {
        Path file = locate(location.strip());
        Optional<Map<String, String>> values = sources.placeholders(file, charset);
        values.ifPresent(found::putAll);
        if (values.isEmpty()) {
          placeholders.noteAbsent(file);
          place.remark(
              file.endsWith(STOCK_FILE) ? Verdict.NOT_NEEDED : Verdict.WARNED,
              file + " is absent, which matters only if a placeholder needs it");
        }
      } catch (BadValueException e) {
        place.remark(Verdict.INVALID, String.valueOf(e.getMessage()));
      }
    }
  }

  /** Classic has its conf folder on the class path, where Spring looks for a bare name. */
  private Path locate(String location) {
    if (location.startsWith("file:")) {
      return Values.path(location);
    }
    String name = location.replaceFirst("^classpath\\*?:/?", "");
    if (URL.matcher(name).matches()) {
      throw new BadValueException("must name a local file");
    }
    return Values.path(name.startsWith("/") ? name : conf + "/" + name);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new BadValueException("must be an encoding such as UTF-8");
    }
  }
}
