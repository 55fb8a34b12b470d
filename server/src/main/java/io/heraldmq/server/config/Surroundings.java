package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.Values;
import java.nio.file.Files;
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

  /** Classic looks for a bare name in the working folder, and then in its conf folder. */
  Path locate(String location) {
    Path direct = Values.path(location);
    String name = location.replaceFirst("^classpath:/?", "");
    boolean isDirect = location.startsWith("file:") || name.startsWith("/") || Files.exists(direct);
    return isDirect ? direct : Values.path(conf + "/" + name);
  }

  /** Leaves out the system properties, which may hold passwords. */
  @Override
  public String toString() {
    return "Surroundings[conf=" + conf + "]";
  }
}
