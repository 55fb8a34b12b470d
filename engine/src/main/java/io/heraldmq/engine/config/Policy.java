package io.heraldmq.engine.config;

import java.util.Set;

/**
 * How the destinations under one policy entry behave.
 *
 * @param persistJmsRedelivered whether, after a crash, only messages that did go out are flagged
 * @param expireMessagesPeriodMillis the pause between sweeps for expired messages; 0 for no sweeps
 * @param memoryLimitBytes 0 for none; see {@link #capsBacklog}
 * @param memoryCursor whether the entry has a {@code vmQueueCursor} or {@code vmCursor}
 */
public record Policy(
    boolean prioritizedMessages,
    boolean persistJmsRedelivered,
    long expireMessagesPeriodMillis,
    Prefetch prefetch,
    PendingLimit pendingLimit,
    boolean producerFlowControl,
    long memoryLimitBytes,
    boolean memoryCursor,
    Set<PolicySwitch> advisories,
    boolean includeBodyForAdvisory) {
  public static final Policy DEFAULT = builder().build();

  public static Builder builder() {
    return new Builder();
  }

  /** Whether the memory limit holds producers back. Otherwise the backlog spills to disk. */
  public boolean capsBacklog() {
    return producerFlowControl && memoryCursor && memoryLimitBytes > 0;
  }

  public static final class Builder {
    private boolean prioritizedMessages = true;
    private boolean persistJmsRedelivered;
    private long expireMessagesPeriodMillis = 1_000;
    private Prefetch prefetch = Prefetch.CLIENT_DEFAULTS;
    private PendingLimit pendingLimit = PendingLimit.NONE;
    private boolean producerFlowControl = true;
    private long memoryLimitBytes;
    private boolean memoryCursor;
    private Set<PolicySwitch> advisories = Set.of();
    private boolean includeBodyForAdvisory;

    private Builder() {}

    public Builder prioritizedMessages(boolean prioritizedMessages) {
      this.prioritizedMessages = prioritizedMessages;
      return this;
    }

    public Builder persistJmsRedelivered(boolean persistJmsRedelivered) {
      this.persistJmsRedelivered = persistJmsRedelivered;
      return this;
    }

    public Builder expireMessagesPeriodMillis(long expireMessagesPeriodMillis) {
      this.expireMessagesPeriodMillis = expireMessagesPeriodMillis;
      return this;
    }

    public Builder prefetch(Prefetch prefetch) {
      this.prefetch = prefetch;
      return this;
    }

    public Builder pendingLimit(PendingLimit pendingLimit) {
      this.pendingLimit = pendingLimit;
      return this;
    }

    public Builder producerFlowControl(boolean producerFlowControl) {
      this.producerFlowControl = producerFlowControl;
      return this;
    }

    public Builder memoryLimitBytes(long memoryLimitBytes) {
      this.memoryLimitBytes = memoryLimitBytes;
      return this;
    }

    public Builder memoryCursor(boolean memoryCursor) {
      this.memoryCursor = memoryCursor;
      return this;
    }

    public Builder advisories(Set<PolicySwitch> advisories) {
      this.advisories = advisories;
      return this;
    }

    public Builder includeBodyForAdvisory(boolean includeBodyForAdvisory) {
      this.includeBodyForAdvisory = includeBodyForAdvisory;
      return this;
    }

    public Policy build() {
      return new Policy(
          prioritizedMessages,
          persistJmsRedelivered,
          expireMessagesPeriodMillis,
          prefetch,
          pendingLimit,
          producerFlowControl,
          memoryLimitBytes,
          memoryCursor,
          advisories,
          includeBodyForAdvisory);
    }
  }
}
