package io.heraldmq.client;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What each connection of this client offers beyond the standard. */
public interface HeraldConnection extends Connection, Transformable {
  /** For {@link #subscribeToEvents}: start with an event for each thing that exists now. */
  long PRESENT_STATE = -1;

  /** Hears of a {@code failover:} connection's outages, on the exception listener's thread. */
  interface OutageListener {
    /** The socket broke, and the client is looking for a broker. */
    default void onInterrupted() {}

    /** The client has a broker again. What the application does from now on goes to it. */
    default void onResumed() {}
  }

  /** A running subscription to events. */
  interface EventSubscription extends AutoCloseable {
    /** Ends it, and waits for its listener. The listener itself must not call this. */
    @Override
    void close() throws JMSException;
  }

  /** Replaces the listener. Null sets none. */
  void setOutageListener(@Nullable OutageListener listener);

  /**
   * Passes Herald's advisories to a listener as records, while the connection is started. An event
   * for which the listener throws comes again, as a message would.
   *
   * @param topics what follows {@code ActiveMQ.Advisory.}, such as {@code Connection}, {@code
   *     Consumer.Queue.orders}, or {@code >} for all
   * @param afterSequence the {@link BrokerEvent#sequence} of the last event dealt with, after which
   *     no event is missed or repeated, even across a failover; 0 for the whole history; or {@link
   *     #PRESENT_STATE}, with which a failover brings the state again
   * @throws JMSException if the broker refuses, or is not Herald
   */
  EventSubscription subscribeToEvents(
      String topics, long afterSequence, Consumer<BrokerEvent> listener) throws JMSException;
}
