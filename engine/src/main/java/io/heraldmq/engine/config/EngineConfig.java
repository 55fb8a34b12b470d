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
 * @param schedulerSupport if false, a message's schedule is ignored
 * @param sendOnceWindow how many {@code _AMQ_DUPL_ID} values each destination remembers
 * @param idleCheckMillis the pause between looks for idle destinations; 0 for no looks
 * @param offlineSubscriptionMillis when an unused durable subscription is removed; negative for
 *     never
 * @param forcePersistent the delivery mode that every message gets, if there is one
 * @param grants null lets everyone do everything
 */
public record EngineConfig(
    String brokerName,
    @Nullable String brokerId,
    boolean advisorySupport,
    boolean anonymousProducerAdvisorySupport,
    HistoryLimits history,
    Policies policies,
    List<Destination> destinations,
    List<VirtualDestination> virtualDestinations,
    long sendFailAfterMillis,
    boolean schedulerSupport,
    int sendOnceWindow,
    long idleCheckMillis,
    long offlineSubscriptionMillis,
    Redelivery redelivery,
    DeadLetterDrops deadLetterDrops,
    @Nullable TimeStamping timeStamping,
    @Nullable Boolean forcePersistent,
    boolean statistics,
    boolean populateUserId,
    @Nullable Grants grants) {
  public static final long DEFAULT_SEND_FAIL_AFTER_MILLIS = 60_000;

  public static EngineConfig defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  public static final class Builder {
    private String brokerName = "localhost";
    private @Nullable String brokerId;
    private boolean advisorySupport = true;
    private boolean anonymousProducerAdvisorySupport;
    private HistoryLimits history = HistoryLimits.DEFAULTS;
    private Policies policies = Policies.NONE;
    private List<Destination> destinations = List.of();
    private List<VirtualDestination> virtualDestinations =
        List.of(VirtualDestination.VirtualTopic.DEFAULT);
    private long sendFailAfterMillis = DEFAULT_SEND_FAIL_AFTER_MILLIS;
    private boolean schedulerSupport = true;
    private int sendOnceWindow = 20_000;
    private long idleCheckMillis;
    private long offlineSubscriptionMillis = -1;
    private Redelivery redelivery = Redelivery.NONE;
    private DeadLetterDrops deadLetterDrops = DeadLetterDrops.NONE;
    private @Nullable TimeStamping timeStamping;
    private @Nullable Boolean forcePersistent;
    private boolean statistics;
    private boolean populateUserId;
    private @Nullable Grants grants;

    private Builder() {}

    public Builder brokerName(String brokerName) {
      this.brokerName = brokerName;
      return this;
    }

    public Builder brokerId(@Nullable String brokerId) {
      this.brokerId = brokerId;
      return this;
    }

    public Builder advisorySupport(boolean advisorySupport) {
      this.advisorySupport = advisorySupport;
      return this;
    }

    public Builder anonymousProducerAdvisorySupport(boolean anonymousProducerAdvisorySupport) {
      this.anonymousProducerAdvisorySupport = anonymousProducerAdvisorySupport;
      return this;
    }

    public Builder history(HistoryLimits history) {
      this.history = history;
      return this;
    }

    public Builder policies(Policies policies) {
      this.policies = policies;
      return this;
    }

    public Builder destinations(List<Destination> destinations) {
      this.destinations = destinations;
      return this;
    }

    public Builder virtualDestinations(List<VirtualDestination> virtualDestinations) {
      this.virtualDestinations = virtualDestinations;
      return this;
    }

    public Builder sendFailAfterMillis(long sendFailAfterMillis) {
      this.sendFailAfterMillis = sendFailAfterMillis;
      return this;
    }

    public Builder schedulerSupport(boolean schedulerSupport) {
      this.schedulerSupport = schedulerSupport;
      return this;
    }

    public Builder sendOnceWindow(int sendOnceWindow) {
      this.sendOnceWindow = sendOnceWindow;
      return this;
    }

    public Builder idleCheckMillis(long idleCheckMillis) {
      this.idleCheckMillis = idleCheckMillis;
      return this;
    }

    public Builder offlineSubscriptionMillis(long offlineSubscriptionMillis) {
      this.offlineSubscriptionMillis = offlineSubscriptionMillis;
      return this;
    }

    public Builder redelivery(Redelivery redelivery) {
      this.redelivery = redelivery;
      return this;
    }

    public Builder deadLetterDrops(DeadLetterDrops deadLetterDrops) {
      this.deadLetterDrops = deadLetterDrops;
      return this;
    }

    public Builder timeStamping(@Nullable TimeStamping timeStamping) {
      this.timeStamping = timeStamping;
      return this;
    }

    public Builder forcePersistent(@Nullable Boolean forcePersistent) {
      this.forcePersistent = forcePersistent;
      return this;
    }

    public Builder statistics(boolean statistics) {
      this.statistics = statistics;
      return this;
    }

    public Builder populateUserId(boolean populateUserId) {
      this.populateUserId = populateUserId;
      return this;
    }

    public Builder grants(@Nullable Grants grants) {
      this.grants = grants;
      return this;
    }

    public EngineConfig build() {
      return new EngineConfig(
          brokerName,
          brokerId,
          advisorySupport,
          anonymousProducerAdvisorySupport,
          history,
          policies,
          destinations,
          virtualDestinations,
          sendFailAfterMillis,
          schedulerSupport,
          sendOnceWindow,
          idleCheckMillis,
          offlineSubscriptionMillis,
          redelivery,
          deadLetterDrops,
          timeStamping,
          forcePersistent,
          statistics,
          populateUserId,
          grants);
    }
  }
}
