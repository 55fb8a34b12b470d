package io.heraldmq.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.heraldmq.server.config.BrokerConfig;
import io.heraldmq.server.config.ConfigReader;
import io.heraldmq.server.config.ConfigReport;
import io.heraldmq.server.config.tree.Finding;
import io.heraldmq.server.config.tree.Verdict;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a config, logs its warnings, and throws its mistakes. */
final class Configs {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);

  private Configs() {}

  static BrokerConfig ofFile(Path file) {
    return accept(reader(null).read(file), finding -> finding.textIn(file));
  }

  static BrokerConfig ofStream(InputStream xml) {
    return accept(read(xml, null), finding -> finding.textIn(Path.of("XML")));
  }

  static BrokerConfig ofCode(String xml, @Nullable Path directory) {
    return accept(read(new ByteArrayInputStream(xml.getBytes(UTF_8)), directory), Finding::text);
  }

  private static ConfigReport read(InputStream xml, @Nullable Path directory) {
    try {
      return reader(directory).read(xml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ConfigReader reader(@Nullable Path directory) {
    return new ConfigReader(System.getProperties(), System.getenv(), directory);
  }

  private static BrokerConfig accept(ConfigReport report, Function<Finding, String> wording) {
    if (report.config().isEmpty()) {
      throw new IllegalArgumentException(
          report.findings().stream()
              .filter(finding -> finding.verdict().stopsTheStart())
              .map(wording)
              .collect(joining("\n")));
    }
    report.findings().stream()
        .filter(finding -> finding.verdict() == Verdict.WARNED)
        .forEach(finding -> LOG.warn("{}", wording.apply(finding)));
    return report.config().get();
  }
}
