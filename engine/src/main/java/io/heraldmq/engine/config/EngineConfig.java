package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one engine.
 *
 * @param brokerId the ID that clients see, or null for one that is made once and then stored
 * @param destinations those that exist from the start
 * @param sendFailAfterMillis how long a send waits for space before it fails; 0 fails it at once
 */
public record EngineConfig(
    String brokerName,
    @Nullable String brokerId,
    boolean advisorySupport,
    boolean anonymousProducerAdvisorySupport,
    Policies policies,
    List<Destination> destinations,
    long sendFailAfterMillis,
    HistoryLimits history) {
  public static final long DEFAULT_SEND_FAIL_AFTER_MILLIS = 60_000;

  public static EngineConfig defaults() {
    return new EngineConfig(
        "localhost",
        null,
        true,
        false,
        Policies.NONE,
        List.of(),
        DEFAULT_SEND_FAIL_AFTER_MILLIS,
        HistoryLimits.DEFAULTS);
  }
}
