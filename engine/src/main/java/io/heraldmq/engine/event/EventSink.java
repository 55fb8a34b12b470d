package io.heraldmq.engine.event;

import io.heraldmq.message.Destination;

/** A view of the event stream. It is called on the engine thread, and must not call back. */
public interface EventSink {
  /**
   * The engine asks before it builds a {@link EventType#isTraffic traffic} event. Keep it cheap.
   */
  boolean wants(EventType type, Destination destination);

  /** False spares the engine even finding out where events of this type happen. */
  boolean wantsAny(EventType type);

  void accept(Event event);
}
