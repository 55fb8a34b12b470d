package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.engine.config.EngineConfig;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import io.heraldmq.store.StoreLimits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads {@code <systemUsage>}: the limits, and what a send does when it meets one. */
final class UsageReader {
  record Usage(StoreLimits limits, long sendFailAfterMillis) {}

  private static final List<Rule> RULES =
      List.of(
          notNeeded("name checkLimitsLogLevel", "only Classic's log uses it"),
          notNeeded("jobSchedulerUsage", "scheduled messages are in the store, under storeUsage"));

  private static final List<Rule> LIMIT_RULES =
      List.of(
          notNeeded(
              "name percentUsageMinDelta pollingTime usagePortion",
              "it tunes Classic's bookkeeping"));

  private UsageReader() {}

  static Usage read(Element broker, Path storeFolder) {
    return nested(broker, "systemUsage")
        .map(usage -> readUsage(usage, storeFolder))
        .orElse(new Usage(StoreLimits.NONE, EngineConfig.DEFAULT_SEND_FAIL_AFTER_MILLIS));
  }

  private static Usage readUsage(Element usage, Path storeFolder) {
    usage.apply(RULES);
    long memoryBytes =
        nested(usage, "memoryUsage")
            .map(memory -> limit(memory, "percentOfJvmHeap", Runtime.getRuntime().maxMemory()))
            .orElse(Long.MAX_VALUE);
    var limits =
        new StoreLimits(
            memoryBytes,
            diskLimit(usage, "storeUsage", storeFolder),
            diskLimit(usage, "tempUsage", storeFolder));
    return new Usage(limits, sendFailAfterMillis(usage));
  }

  private static long sendFailAfterMillis(Element usage) {
    long waitMillis =
        usage
            .value("sendFailIfNoSpaceAfterTimeout", Values::millis)
            .filter(millis -> millis > 0)
            .orElse(EngineConfig.DEFAULT_SEND_FAIL_AFTER_MILLIS);
    if (usage.value("sendFailIfNoSpace", Values::flag).orElse(false)) {
      usage.judgeAttribute(
          "sendFailIfNoSpaceAfterTimeout", Verdict.NOT_NEEDED, "sendFailIfNoSpace takes its place");
      return 0;
    }
    usage.judgeAttribute(
        "sendFailIfNoSpace",
        Verdict.HONOURED,
        "a send waits up to " + waitMillis + " ms for space");
    return waitMillis;
  }

  private static long diskLimit(Element usage, String name, Path storeFolder) {
    return nested(usage, name)
        .map(
            disk -> {
              Optional<Long> total = disk.value("total", Values::bytes).filter(bytes -> bytes > 0);
              return limit(disk, "percentLimit", total.orElseGet(() -> diskBytes(storeFolder)));
            })
        .orElse(Long.MAX_VALUE);
  }

  private static long limit(Element element, String percentName, long wholeBytes) {
    element.apply(LIMIT_RULES);
    long bytes = element.value("limit", Values::bytes).orElse(0L);
    int percent = element.value(percentName, Values.intIn(0, 100)).orElse(0);
    if (percent > 0) {
      element.judgeAttribute("limit", Verdict.NOT_NEEDED, percentName + " takes its place");
      bytes = (long) (wholeBytes * (double) percent / 100);
    }
    return bytes == 0 ? Long.MAX_VALUE : bytes;
  }

  /** The folder may not exist yet. */
  private static long diskBytes(Path folder) {
    for (Path path = folder.toAbsolutePath(); path != null; path = path.getParent()) {
      if (Files.exists(path)) {
        return path.toFile().getTotalSpace();
      }
    }
    return 0;
  }

  /** Classic's schema has a property and the element inside it share a name. */
  private static Optional<Element> nested(Element parent, String name) {
    return parent.child(name).flatMap(outer -> outer.child(name));
  }
}
