package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.Finding;
import java.util.List;
import java.util.Optional;

/**
 * What Herald makes of a config file.
 *
 * @param config empty if a finding stops the start
 */
public record ConfigReport(Optional<BrokerConfig> config, List<Finding> findings) {
  static ConfigReport of(BrokerConfig config, List<Finding> findings) {
    boolean stopped = findings.stream().anyMatch(finding -> finding.verdict().stopsTheStart());
    return new ConfigReport(stopped ? Optional.empty() : Optional.of(config), findings);
  }

  static ConfigReport failed(Finding finding) {
    return new ConfigReport(Optional.empty(), List.of(finding));
  }
}
