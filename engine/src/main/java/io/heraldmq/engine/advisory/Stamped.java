package io.heraldmq.engine.advisory;

import io.heraldmq.engine.event.Event;

/**
 * An event with its place in the stream.
 *
 * @param sequence 0 for a destination that was there before this start
 */
record Stamped(Event event, long sequence, long timeMillis) {}
