package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.Finding;
import java.util.List;
import java.util.Optional;

/**
 * What Herald makes of a config file.
 *
 * @param config empty if a finding stops the start
 * @param store known even if other settings are faulty, so long as the file says where it is
 */
public record ConfigReport(
    Optional<BrokerConfig> config, Optional<StorePlace> store, List<Finding> findings) {
  static ConfigReport of(BrokerConfig config, List<Finding> findings) {
    boolean stopped = findings.stream().anyMatch(finding -> finding.verdict().stopsTheStart());
    Optional<StorePlace> store =
        Optional.of(new StorePlace(config.storeFolder(), config.persistent()))
            .filter(place -> place.folder().isAbsolute());
    return new ConfigReport(stopped ? Optional.empty() : Optional.of(config), store, findings);
  }

  static ConfigReport failed(Finding finding) {
    return new ConfigReport(Optional.empty(), Optional.empty(), List.of(finding));
  }
}
