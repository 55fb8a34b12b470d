package io.heraldmq.server.config;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/**
 * What a config file may draw on beyond itself.
 *
 * @param conf the file's folder
 */
record Surroundings(Path conf, Properties system, Placeholders placeholders, Sources sources) {
  Optional<String> systemProperty(String name) {
    return Optional.ofNullable(system.getProperty(name));
  }

  /** Leaves out the system properties, which may hold passwords. */
  @Override
  public String toString() {
    return "Surroundings[conf=" + conf + "]";
  }
}
