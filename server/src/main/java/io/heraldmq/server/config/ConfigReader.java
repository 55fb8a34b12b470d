package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.Audit;
import io.heraldmq.server.config.tree.BadFileException;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Finding;
import io.heraldmq.server.config.tree.SmallFile;
import io.heraldmq.server.config.tree.Verdict;
import io.heraldmq.server.config.tree.XmlFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads an {@code activemq.xml}, without Spring. It writes nothing and connects nowhere. */
public final class ConfigReader {
  private final Properties systemProperties;
  private final Map<String, String> environment;
  private final Optional<Path> dataOption;

  /**
   * @param dataOption takes the place of {@code dataDirectory} and {@code ${activemq.data}}
   */
  public ConfigReader(
      Properties systemProperties, Map<String, String> environment, @Nullable Path dataOption) {
    this.systemProperties = systemProperties;
    this.environment = environment;
    this.dataOption =
        Optional.ofNullable(dataOption).map(path -> path.toAbsolutePath().normalize());
  }

  public ConfigReport read(Path file) {
    return read(file, new Sources());
  }

  /** XML that is in no file is never reloaded, and its folder is the working one. */
  public ConfigReport read(InputStream xml) throws IOException {
    try {
      return read(SmallFile.read(xml), Path.of("").toAbsolutePath(), new Sources(), broker -> null);
    } catch (BadFileException e) {
      return ConfigReport.failed(e.finding());
    }
  }

  ConfigReport read(Path file, Sources sources) {
    Path conf = file.toAbsolutePath().resolveSibling("").normalize();
    try {
      return read(
          sources.read(file), conf, sources, broker -> new Origin(this, file, sources, broker));
    } catch (BadFileException e) {
      return ConfigReport.failed(e.finding());
    }
  }

  private ConfigReport read(
      byte[] xml, Path conf, Sources sources, Function<Element, @Nullable Origin> origin)
      throws BadFileException {
    var placeholders = new Placeholders(systemProperties, environment, conf, dataOption);
    var around = new Surroundings(conf, systemProperties, placeholders, sources);
    Element root = XmlFile.parse(xml, placeholders::expand);
    Optional<Element> broker =
        switch (root.name()) {
          case "broker" -> Optional.of(root);
          case "beans" -> BeansReader.read(root, around);
          default -> Optional.empty();
        };
    if (broker.isEmpty()) {
      String reason = "found no <broker>; it must be the root, or a child of a root <beans>";
      return ConfigReport.failed(new Finding(root.line(), Verdict.INVALID, "", reason));
    }
    BrokerConfig config =
        BrokerReader.read(broker.get(), dataOption, around, () -> origin.apply(broker.get()));
    return ConfigReport.of(config, Audit.of(root));
  }

  /** What runs when there is no file. */
  public ConfigReport withoutFile() {
    var placeholders = new Placeholders(systemProperties, environment, Path.of(""), dataOption);
    try {
      Path data = placeholders.dataDirectory();
      BrokerConfig config = BrokerConfig.defaults(data);
      KahaDbGuard.check(config.storeFolder(), KahaDbGuard.usualPlaces(data));
      return ConfigReport.of(config, List.of());
    } catch (BadValueException e) {
      return ConfigReport.failed(
          new Finding(0, Verdict.INVALID, "", String.valueOf(e.getMessage())));
    }
  }
}
