package io.heraldmq.embedded;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A {@code <policyEntry>}: how the broker treats some destinations. It is immutable.
 *
 * <pre>{@code
 * DestinationPolicy.forQueues("orders.>").with("queuePrefetch", 10).withDeadLetterPrefix("DLQ.")
 * }</pre>
 */
public final class DestinationPolicy {
  private final Map<String, String> attributes;
  private final String children;

  private DestinationPolicy(Map<String, String> attributes, String children) {
    this.attributes = attributes;
    this.children = children;
  }

  /** For a queue's name, a pattern with {@code *} or {@code >}, or a comma-separated list. */
  public static DestinationPolicy forQueues(String pattern) {
    return new DestinationPolicy(Map.of("queue", pattern), "");
  }

  /** For a topic's name, a pattern with {@code *} or {@code >}, or a comma-separated list. */
  public static DestinationPolicy forTopics(String pattern) {
    return new DestinationPolicy(Map.of("topic", pattern), "");
  }

  /** Returns a copy with an attribute set, as in {@code with("advisoryForConsumed", true)}. */
  public DestinationPolicy with(String attribute, Object value) {
    var more = new LinkedHashMap<>(attributes);
    more.put(Xml.name(attribute), value.toString());
    return new DestinationPolicy(more, children);
  }

  /** Returns a copy whose dead letters go to a queue with this before their source's name. */
  public DestinationPolicy withDeadLetterPrefix(String prefix) {
    Map<String, String> prefixes = Map.of("queuePrefix", prefix, "topicPrefix", prefix);
    return withXml(
        Xml.nested(
            Xml.element("individualDeadLetterStrategy", prefixes, ""), "deadLetterStrategy"));
  }

  /** Returns a copy with more children, such as {@code <subscriptionRecoveryPolicy>}. */
  public DestinationPolicy withXml(String elements) {
    return new DestinationPolicy(attributes, children + elements);
  }

  String toXml() {
    return Xml.element("policyEntry", attributes, children);
  }
}
