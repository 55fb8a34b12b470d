package io.heraldmq.engine.config;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the destinations under one policy entry behave.
 *
 * @param persistJmsRedelivered whether, after a crash, only messages that did go out are flagged
 * @param expireMessagesPeriodMillis the pause between sweeps for expired messages; 0 for no sweeps
 * @param memoryLimitBytes 0 for none; see {@link #capsBacklog}
 * @param memoryCursor whether the entry has a {@code vmQueueCursor} or {@code vmCursor}
 * @param strictOrder whether one consumer is served until it is full, in place of taking turns
 * @param consumersBeforeDispatch how many consumers a queue waits for once it has had none
 * @param millisBeforeDispatch how long it waits for them; alone, how long it waits regardless
 * @param removeIdleAfterMillis how long it may be empty and unused; negative for ever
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
    boolean includeBodyForAdvisory,
    boolean allConsumersExclusive,
    boolean useConsumerPriority,
    boolean strictOrder,
    int consumersBeforeDispatch,
    long millisBeforeDispatch,
    boolean alwaysRetroactive,
    RecoveryPolicy recovery,
    DeadLetterStrategy deadLetters,
    @Nullable SlowConsumerStrategy slowConsumers,
    long removeIdleAfterMillis) {
  public static final Policy DEFAULT = builder().build();

  /** Whether the memory limit holds producers back. Otherwise the backlog spills to disk. */
  public boolean capsBacklog() {
    return producerFlowControl && memoryCursor && memoryLimitBytes > 0;
  }

  public static Builder builder() {
    return new Builder();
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
    private boolean allConsumersExclusive;
    private boolean useConsumerPriority = true;
    private boolean strictOrder;
    private int consumersBeforeDispatch;
    private long millisBeforeDispatch;
    private boolean alwaysRetroactive;
    private RecoveryPolicy recovery = RecoveryPolicy.NONE;
    private DeadLetterStrategy deadLetters = DeadLetterStrategy.DEFAULT;
    private @Nullable SlowConsumerStrategy slowConsumers;
    private long removeIdleAfterMillis = -1;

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

    public Builder allConsumersExclusive(boolean allConsumersExclusive) {
      this.allConsumersExclusive = allConsumersExclusive;
      return this;
    }

    public Builder useConsumerPriority(boolean useConsumerPriority) {
      this.useConsumerPriority = useConsumerPriority;
      return this;
    }

    public Builder strictOrder(boolean strictOrder) {
      this.strictOrder = strictOrder;
      return this;
    }

    public Builder consumersBeforeDispatch(int consumersBeforeDispatch) {
      this.consumersBeforeDispatch = consumersBeforeDispatch;
      return this;
    }

    public Builder millisBeforeDispatch(long millisBeforeDispatch) {
      this.millisBeforeDispatch = millisBeforeDispatch;
      return this;
    }

    public Builder alwaysRetroactive(boolean alwaysRetroactive) {
      this.alwaysRetroactive = alwaysRetroactive;
      return this;
    }

    public Builder recovery(RecoveryPolicy recovery) {
      this.recovery = recovery;
      return this;
    }

    public Builder deadLetters(DeadLetterStrategy deadLetters) {
      this.deadLetters = deadLetters;
      return this;
    }

    public Builder slowConsumers(@Nullable SlowConsumerStrategy slowConsumers) {
      this.slowConsumers = slowConsumers;
      return this;
    }

    public Builder removeIdleAfterMillis(long removeIdleAfterMillis) {
      this.removeIdleAfterMillis = removeIdleAfterMillis;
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
          includeBodyForAdvisory,
          allConsumersExclusive,
          useConsumerPriority,
          strictOrder,
          consumersBeforeDispatch,
          millisBeforeDispatch,
          alwaysRetroactive,
          recovery,
          deadLetters,
          slowConsumers,
          removeIdleAfterMillis);
    }
  }
}
