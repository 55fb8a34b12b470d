package io.heraldmq.client;

import org.jspecify.annotations.Nullable;

/**
 * Implemented by this client's factory, connections, sessions, contexts, producers and consumers.
 * Each starts with the transformer that its maker had at the time.
 */
public interface Transformable {
  /** Replaces the transformer. Null sets none. */
  void setTransformer(@Nullable MessageTransformer transformer);

  /** Returns the transformer, or null. */
  @Nullable MessageTransformer getTransformer();
}
