package io.heraldmq.engine;

import static io.heraldmq.message.DestinationPattern.ONE;
import static io.heraldmq.message.DestinationPattern.REST;
import static io.heraldmq.message.DestinationPattern.segmentsOf;
import static java.util.stream.Collectors.joining;

import io.heraldmq.engine.config.VirtualDestination.VirtualTopic;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The queues whose names begin with the prefix of one virtual topic rule. */
final class ConsumerQueues {
  private static final String ANY_TOPIC = REST;

  final VirtualTopic rule;

  /** The prefix's whole segments. What follows its last dot joins the topic's name. */
  private final List<String> head;

  private final int tailSegments;

  /** So that a topic finds its few queues without trying the thousands that other topics feed. */
  private final Map<String, Set<Destination>> byTopic = new HashMap<>();

  ConsumerQueues(VirtualTopic rule) {
    this.rule = rule;
    List<String> prefix = segmentsOf(rule.prefix());
    head = prefix.subList(0, prefix.size() - 1);
    tailSegments = segmentsOf(rule.postfix()).size() - 1;
  }

  /** Whether a queue of this name would be one of them. */
  boolean includes(Destination name) {
    List<String> segments = segmentsOf(name.name());
    if (name.kind() != Destination.Kind.QUEUE || segments.size() <= head.size()) {
      return false;
    }
    for (int i = 0; i < head.size(); i++) {
      String segment = segments.get(i);
      if (segment.equals(ONE)
          || segment.equals(REST)
          || !(head.get(i).equals(ONE) || head.get(i).equals(segment))) {
        return false;
      }
    }
    return true;
  }

  void add(Destination name) {
    byTopic.computeIfAbsent(topicOf(name), topic -> new LinkedHashSet<>(2)).add(name);
  }

  void remove(Destination name) {
    byTopic.computeIfPresent(
        topicOf(name), (topic, queues) -> queues.remove(name) && queues.isEmpty() ? null : queues);
  }

  List<Destination> fedBy(Destination topic) {
    List<String> wanted = segmentsOf(rule.prefix() + topic.name() + rule.postfix());
    return Stream.of(topicIn(wanted), ANY_TOPIC)
        .distinct()
        .flatMap(key -> byTopic.getOrDefault(key, Set.of()).stream())
        .filter(queue -> matches(segmentsOf(queue.name()), wanted))
        .toList();
  }

  private String topicOf(Destination queue) {
    var pattern = new DestinationPattern(queue);
    return pattern.hasWildcard() ? ANY_TOPIC : topicIn(pattern.segments());
  }

  /** What lies between the whole segments of the prefix and those of the postfix. */
  private String topicIn(List<String> segments) {
    return segments.stream()
        .limit(Math.max(0, segments.size() - tailSegments))
        .skip(head.size())
        .collect(joining("."));
  }

  /** Wildcards count in the queue's name and in the postfix, but not in the topic's name. */
  private boolean matches(List<String> queue, List<String> wanted) {
    for (int i = head.size(); i < queue.size(); i++) {
      String segment = queue.get(i);
      if (segment.equals(REST)) {
        return true;
      }
      if (i == wanted.size()) {
        return false;
      }
      boolean anyWillDo = i >= wanted.size() - tailSegments && wanted.get(i).equals(ONE);
      if (!anyWillDo && !segment.equals(ONE) && !segment.equals(wanted.get(i))) {
        return false;
      }
    }
    return queue.size() == wanted.size();
  }
}
