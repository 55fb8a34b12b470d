package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.Element;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a config came from, so that it can be read again and the two readings compared. */
public final class Origin {
  private static final Set<String> RELOADED =
      Stream.concat(
              Stream.of("destinationPolicy", GrantsReader.PLUGIN),
              AuthenticationReader.PLUGINS.stream())
          .collect(Collectors.toUnmodifiableSet());

  private final ConfigReader reader;
  private final Path file;
  private final Sources sources;
  private final Map<String, String> fixedSettings;

  Origin(ConfigReader reader, Path file, Sources sources, Element broker) {
    this.reader = reader;
    this.file = file;
    this.sources = sources;
    fixedSettings = broker.outlineWithout(RELOADED);
  }

  public Path file() {
    return file;
  }

  public Sources sources() {
    return sources;
  }

  public ConfigReport readAgain(Sources fresh) {
    return reader.read(file, fresh);
  }

  /** Names what differs in a later reading, and takes a restart to apply. */
  public List<String> fixedSettingsChangedIn(Origin later) {
    return Stream.concat(
            Stream.concat(fixedSettings.keySet().stream(), later.fixedSettings.keySet().stream())
                .distinct()
                .filter(
                    name ->
                        !Objects.equals(fixedSettings.get(name), later.fixedSettings.get(name))),
            later.sources.keyStores().stream()
                .filter(store -> later.sources.differs(store, sources))
                .map(Path::toString))
        .toList();
  }
}
