package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a destination's poison and expired messages.
 *
 * @param expirationMillis the life of a dead letter; 0 for ever
 */
public record DeadLetterStrategy(
    Target target, boolean processExpired, boolean processNonPersistent, long expirationMillis) {
  public static final Destination SHARED_QUEUE = Destination.queue("ActiveMQ.DLQ");
  public static final DeadLetterStrategy DEFAULT =
      new DeadLetterStrategy(new Shared(SHARED_QUEUE), true, false, 0);

  public sealed interface Target {
    /**
     * Null to drop the message.
     *
     * @param subscriber the client ID and name of a durable subscription, with a colon between
     */
    @Nullable Destination of(Destination source, @Nullable String subscriber);

    /** Whether this destination is itself one that dead letters go to. */
    boolean isDeadEnd(Destination source);
  }

  public record Shared(Destination destination) implements Target {
    @Override
    public Destination of(Destination source, @Nullable String subscriber) {
      return destination;
    }

    @Override
    public boolean isDeadEnd(Destination source) {
      return source.equals(destination);
    }
  }

  /** How the dead letters of queues, or of topics, are named and whether they go to a queue. */
  public record Naming(String prefix, String suffix, boolean toQueue) {
    public static final Naming FOR_QUEUES = new Naming("ActiveMQ.DLQ.Queue.", "", true);
    public static final Naming FOR_TOPICS = new Naming("ActiveMQ.DLQ.Topic.", "", true);

    private boolean couldName(Destination destination) {
      return destination.isQueue() == toQueue
          && !(prefix + suffix).isEmpty()
          && destination.name().startsWith(prefix)
          && destination.name().endsWith(suffix);
    }
  }

  public record Individual(Naming queues, Naming topics, boolean perDurableSubscriber)
      implements Target {
    @Override
    public Destination of(Destination source, @Nullable String subscriber) {
      Naming naming = source.isQueue() ? queues : topics;
      String name =
          naming.prefix()
              + source.name()
              + (perDurableSubscriber && subscriber != null
                  ? "." + subscriber.replace(',', '_')
                  : "")
              + naming.suffix();
      return naming.toQueue() ? Destination.queue(name) : Destination.topic(name);
    }

    @Override
    public boolean isDeadEnd(Destination source) {
      return queues.couldName(source)
          || topics.couldName(source)
          || of(source, null).equals(source);
    }
  }

  public record Discard() implements Target {
    @Override
    public @Nullable Destination of(Destination source, @Nullable String subscriber) {
      return null;
    }

    @Override
    public boolean isDeadEnd(Destination source) {
      return false;
    }
  }
}
