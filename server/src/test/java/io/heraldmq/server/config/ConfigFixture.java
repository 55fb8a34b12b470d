package io.heraldmq.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.heraldmq.server.config.tree.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.io.TempDir;

/** Writes config files into a fresh folder and reads them, apart from the real environment. */
abstract class ConfigFixture {
  @TempDir Path folder;
  final Properties system = new Properties();
  final Map<String, String> environment = new HashMap<>();
  Path dataOption;

  static String broker(String children) {
    return "<broker>" + children + "</broker>";
  }

  static String connector(String uri) {
    return broker(
        "<transportConnectors><transportConnector uri='%s'/></transportConnectors>".formatted(uri));
  }

  static String policies(String entries) {
    return broker(
        "<destinationPolicy><policyMap><policyEntries>%s</policyEntries></policyMap></destinationPolicy>"
            .formatted(entries));
  }

  Path write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ConfigReader reader() {
    return new ConfigReader(system, environment, dataOption);
  }

  ConfigReport read(String xml) {
    return reader().read(write("conf/activemq.xml", xml));
  }

  BrokerConfig config(String xml) {
    ConfigReport report = read(xml);
    assertThat(report.config()).as("%s", report.findings()).isPresent();
    return report.config().orElseThrow();
  }

  /** The one finding that stops the start, as {@code line: cause}. */
  String onlyError(String xml) {
    ConfigReport report = read(xml);
    assertThat(report.config()).isEmpty();
    List<String> errors = texts(report, Verdict.INVALID, Verdict.REFUSED);
    assertThat(errors).hasSize(1);
    return errors.get(0);
  }

  static List<String> texts(ConfigReport report, Verdict... verdicts) {
    return report.findings().stream()
        .filter(finding -> List.of(verdicts).contains(finding.verdict()))
        .map(finding -> finding.line() + ": " + finding.text())
        .toList();
  }
}
