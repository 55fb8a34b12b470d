package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.engine.config.DeadLetterDrops;
import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.engine.config.TimeStamping;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads {@code <plugins>}. A plugin is either a line of {@link #read} or a name in the rules. */
final class PluginsReader {
  private static final List<Rule> ABSENT =
      List.of(
          refuse(
              "destinationsPlugin destinationPathSeparatorPlugin virtualSelectorCacheBrokerPlugin",
              "Herald does not have this plugin; remove it if no application relies on it"),
          warn(
              "runtimeConfigurationPlugin",
              "Herald reloads policies, users and grants without it; other changes need a restart"),
          warn(
              """
              loggingBrokerPlugin connectionDotFilePlugin
              destinationDotFilePlugin traceBrokerPathPlugin udpTraceBrokerPlugin
              multicastTraceBrokerPlugin""",
              "Herald does not have this plugin, and starts without it"));

  private PluginsReader() {}

  /** Returns what checks logins, which is no business of the engine's. */
  static Optional<Authenticator> read(
      Element plugins, EngineConfig.Builder engine, Surroundings around) {
    BeansReader.inline(plugins).apply(ABSENT);
    plugin(plugins, "redeliveryPlugin").map(RedeliveryReader::read).ifPresent(engine::redelivery);
    plugin(plugins, "timeStampingBrokerPlugin")
        .map(PluginsReader::timeStamping)
        .ifPresent(engine::timeStamping);
    plugin(plugins, "discardingDLQBrokerPlugin")
        .map(PluginsReader::drops)
        .ifPresent(engine::deadLetterDrops);
    plugin(plugins, "forcePersistencyModeBrokerPlugin")
        .map(plugin -> plugin.value("persistenceFlag", Values::flag).orElse(false))
        .ifPresent(engine::forcePersistent);
    engine.statistics(plugin(plugins, "statisticsBrokerPlugin").isPresent());
    Optional<Authenticator> authenticator = AuthenticationReader.read(plugins, around);
    GrantsReader.read(plugins, authenticator.isPresent()).ifPresent(engine::grants);
    return authenticator;
  }

  private static Optional<Element> plugin(Element plugins, String name) {
    Optional<Element> found = plugins.child(name);
    found.ifPresent(plugin -> plugin.apply(List.of(BrokerRules.WIRING)));
    return found;
  }

  private static TimeStamping timeStamping(Element plugin) {
    plugin.apply(
        List.of(
            Rule.warn("processNetworkMessages", "a message that came over a bridge keeps its times")
                .unless(false)));
    return new TimeStamping(
        plugin.value("zeroExpirationOverride", Values::millis).orElse(0L),
        plugin.value("ttlCeiling", Values::millis).orElse(0L),
        plugin.value("futureOnly", Values::flag).orElse(false));
  }

  private static DeadLetterDrops drops(Element plugin) {
    plugin.judgeAttribute("reportInterval", Verdict.NOT_NEEDED, "only Classic's log uses it");
    var drops =
        new DeadLetterDrops(
            plugin.value("dropAll", Values::flag).orElse(true),
            plugin.value("dropTemporaryQueues", Values::flag).orElse(true),
            plugin.value("dropTemporaryTopics", Values::flag).orElse(true),
            plugin.value("dropOnly", PluginsReader::patterns).orElse(List.of()));
    if (drops.all() && !drops.names().isEmpty()) {
      plugin.judgeAttribute(
          "dropOnly",
          Verdict.WARNED,
          "every dead letter is dropped, as in Classic; set dropAll=\"false\" to keep the others");
    }
    return drops;
  }

  private static List<Pattern> patterns(String text) {
    try {
      return Stream.of(text.split("\\s+"))
          .filter(word -> !word.isEmpty())
          .map(Pattern::compile)
          .toList();
    } catch (PatternSyntaxException e) {
      throw new BadValueException(
          "must be regular expressions with spaces between: " + e.getDescription());
    }
  }
}
