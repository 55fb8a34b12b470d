package io.heraldmq.protocols.text;

import java.util.List;

/**
 * An element of a transformed body. ActiveMQ's JSON is a rendering of its XML, so one tree serves
 * both.
 *
 * @param value written as text unless it is a number or boolean; empty if there are children
 */
record Node(String name, Object value, List<Node> children) {
  /** For the documents that clients send. */
  static final int MOST_DEPTH = 64;

  static Node leaf(String name, Object value) {
    return new Node(name, value, List.of());
  }

  static Node of(String name, List<Node> children) {
    return new Node(name, "", children);
  }

  static void checkDepth(int depth) {
    if (depth > MOST_DEPTH) {
      throw new IllegalArgumentException("it nests more than %d deep".formatted(MOST_DEPTH));
    }
  }
}
