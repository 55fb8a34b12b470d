package io.heraldmq.engine;

import static io.heraldmq.message.DestinationPattern.ONE;
import static io.heraldmq.message.DestinationPattern.REST;
import static io.heraldmq.message.DestinationPattern.segmentsOf;

import io.heraldmq.engine.config.VirtualDestination.VirtualTopic;
import io.heraldmq.message.Destination;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The queues whose names begin with the prefix of one virtual topic rule. */
final class ConsumerQueues {
  final VirtualTopic rule;

  /** The prefix's whole segments. What follows its last dot joins the topic's name. */
  private final List<String> head;

  private final int tailSegments;
  private final Map<Destination, List<String>> queues = new LinkedHashMap<>();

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
    queues.put(name, segmentsOf(name.name()));
  }

  void remove(Destination name) {
    queues.remove(name);
  }

  List<Destination> fedBy(Destination topic) {
    List<String> wanted = segmentsOf(rule.prefix() + topic.name() + rule.postfix());
    return queues.entrySet().stream()
        .filter(queue -> matches(queue.getValue(), wanted))
        .map(Map.Entry::getKey)
        .toList();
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
