package io.heraldmq.server.config;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads {@code <broker>}: its own attributes here, and each section through its reader. */
final class BrokerReader {
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-zA-Z0-9._:-]");

  private BrokerReader() {}

  static BrokerConfig read(Element broker, Optional<Path> dataOption, Placeholders placeholders) {
    EngineConfig defaults = EngineConfig.defaults();
    String name = readName(broker).orElse(defaults.brokerName());
    StoreReader.Store store = StoreReader.read(broker, name, dataOption, placeholders);
    UsageReader.Usage usage = UsageReader.read(broker, store.folder());
    var engine =
        EngineConfig.builder()
            .brokerName(name)
            .brokerId(broker.value("brokerId", Values::text).orElse(null))
            .advisorySupport(
                broker.value("advisorySupport", Values::flag).orElse(defaults.advisorySupport()))
            .anonymousProducerAdvisorySupport(
                broker
                    .value("anonymousProducerAdvisorySupport", Values::flag)
                    .orElse(defaults.anonymousProducerAdvisorySupport()))
            .policies(PolicyMapReader.read(broker))
            .destinations(DestinationsReader.read(broker))
            .sendFailAfterMillis(usage.sendFailAfterMillis())
            .build();
    List<ConnectorConfig> connectors = ConnectorsReader.read(broker);
    ExtensionsReader.read(broker);
    broker.apply(BrokerRules.ALL);
    return new BrokerConfig(store.folder(), store.persistent(), usage.limits(), engine, connectors);
  }

  /** Classic makes the same replacement, and the name decides where its store is. */
  private static Optional<String> readName(Element broker) {
    Optional<String> written = broker.value("brokerName", Values::text);
    Optional<String> name = written.map(text -> NOT_IN_A_NAME.matcher(text).replaceAll("_"));
    if (!name.equals(written)) {
      broker.judgeAttribute(
          "brokerName", Verdict.HONOURED, "with _ for all but letters, digits and . : -");
    }
    return name;
  }
}
