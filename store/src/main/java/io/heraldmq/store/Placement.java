package io.heraldmq.store;

/**
 * What a backlog knows of a message without reading it.
 *
 * @param lane from 0 to 9; higher lanes are served first
 * @param deadlineMillis when a {@link Backlog#dueCursor} finds it; 0 for never
 * @param group any number that the owner wants back
 */
public record Placement(int lane, long deadlineMillis, long group) {
  public static final Placement PLAIN = new Placement(0, 0, 0);
}
