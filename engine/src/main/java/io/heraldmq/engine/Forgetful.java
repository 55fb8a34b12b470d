package io.heraldmq.engine;

/** Memory of the past that {@link Housekeeping} cuts down once all of its kind take too much. */
interface Forgetful {
  long heapBytes();

  void forgetOlderHalf();
}
