package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.engine.config.VirtualDestination;
import io.heraldmq.engine.config.VirtualDestination.Composite;
import io.heraldmq.engine.config.VirtualDestination.Forward;
import io.heraldmq.engine.config.VirtualDestination.Mirror;
import io.heraldmq.engine.config.VirtualDestination.VirtualTopic;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.selector.InvalidSelectorException;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code <destinationInterceptors>}, and the switches for the rules that it replaces. */
final class InterceptorsReader {
  private static final List<Rule> FAN_OUT =
      List.of(
          notNeeded(
              "concurrentSend transactedSend copyMessage",
              "a message is stored once, and reaches all of its destinations or none"));

  private static final List<Rule> VIRTUAL_TOPIC =
      List.of(
          warn("dropOnResourceLimit", "a full queue holds up or fails the send").unless(false),
          warn("setOriginalDestination", "Herald has no such switch").unless(true));

  private static final List<Rule> COMPOSITE =
      List.of(
          refuse(
                  "sendWhenNotMatched",
                  "Herald cannot do this; add a <filteredDestination> that selects the rest")
              .unless(false));

  private static final List<Rule> FILTER =
      List.of(
          refuse(
              "destination filter", "write selector, and queue or topic, as attributes instead"));

  private InterceptorsReader() {}

  static List<VirtualDestination> read(Element broker) {
    List<VirtualDestination> defaults = new ArrayList<>();
    if (broker.value("useVirtualTopics", Values::flag).orElse(true)) {
      defaults.add(VirtualTopic.DEFAULT);
    }
    if (broker.value("useMirroredQueues", Values::flag).orElse(false)) {
      defaults.add(Mirror.DEFAULT);
    }
    Optional<Element> holder = broker.child("destinationInterceptors").map(BeansReader::inline);
    Optional<List<VirtualDestination>> own = holder.flatMap(InterceptorsReader::interceptors);
    if (own.isPresent()) {
      broker.apply(
          List.of(
              notNeeded(
                  "useVirtualTopics useMirroredQueues",
                  "<destinationInterceptors> takes its place")));
    }
    return List.copyOf(own.orElse(defaults));
  }

  /** Empty if there is no interceptor, which differs from one that has no rules. */
  private static Optional<List<VirtualDestination>> interceptors(Element holder) {
    List<Element> virtual = holder.children("virtualDestinationInterceptor");
    List<Element> mirrors = holder.children("mirroredQueue");
    if (virtual.isEmpty() && mirrors.isEmpty()) {
      return Optional.empty();
    }
    holder.judge(Verdict.HONOURED, "in place of the default rule for VirtualTopic.>");
    List<VirtualDestination> rules = new ArrayList<>();
    for (Element interceptor : virtual) {
      interceptor
          .child("virtualDestinations")
          .map(BeansReader::inline)
          .ifPresent(list -> addAll(list, rules));
    }
    mirrors.forEach(element -> rules.add(mirror(element)));
    return Optional.of(rules);
  }

  private static void addAll(Element list, List<VirtualDestination> rules) {
    for (Element element : list.children("virtualTopic")) {
      rules.addAll(virtualTopics(element));
    }
    for (Element element : list.children("compositeQueue")) {
      rules.addAll(composites(element, Destination.Kind.QUEUE));
    }
    for (Element element : list.children("compositeTopic")) {
      rules.addAll(composites(element, Destination.Kind.TOPIC));
    }
  }

  private static List<VirtualTopic> virtualTopics(Element element) {
    element.apply(FAN_OUT);
    element.apply(VIRTUAL_TOPIC);
    VirtualTopic defaults = VirtualTopic.DEFAULT;
    String prefix = element.value("prefix", DestinationsReader::affix).orElse(defaults.prefix());
    String postfix = element.value("postfix", DestinationsReader::affix).orElse(defaults.postfix());
    boolean local = element.value("local", Values::flag).orElse(false);
    boolean selectorAware = element.value("selectorAware", Values::flag).orElse(false);
    return element
        .value("name", text -> sources(text, Destination.Kind.TOPIC))
        .orElse(sources(DestinationPattern.REST, Destination.Kind.TOPIC))
        .stream()
        .map(topics -> new VirtualTopic(topics, prefix, postfix, selectorAware, local))
        .toList();
  }

  private static List<Composite> composites(Element element, Destination.Kind kind) {
    element.apply(FAN_OUT);
    element.apply(COMPOSITE);
    boolean forwardOnly = element.value("forwardOnly", Values::flag).orElse(true);
    Optional<Element> forwardTo = element.child("forwardTo").map(BeansReader::inline);
    if (forwardTo.isEmpty()) {
      element.remark(Verdict.INVALID, "needs a <forwardTo>");
    }
    List<Forward> forwards = forwardTo.map(InterceptorsReader::forwards).orElse(List.of());
    return element.required("name", text -> sources(text, kind)).orElse(List.of()).stream()
        .map(source -> new Composite(source, forwards, forwardOnly))
        .toList();
  }

  private static List<DestinationPattern> sources(String text, Destination.Kind kind) {
    List<Destination> parts = DestinationsReader.parse(text, kind);
    if (parts.stream().anyMatch(part -> part.kind() != kind)) {
      throw new BadValueException("must not name another kind of destination");
    }
    return parts.stream().map(DestinationPattern::new).toList();
  }

  private static List<Forward> forwards(Element forwardTo) {
    return Stream.concat(
            DestinationsReader.targetsIn(forwardTo).stream().map(to -> new Forward(to, null)),
            forwardTo.children("filteredDestination").stream()
                .flatMap(InterceptorsReader::filtered))
        .toList();
  }

  private static Stream<Forward> filtered(Element element) {
    element.apply(FILTER);
    if (element.attribute("queue").isPresent() == element.attribute("topic").isPresent()) {
      element.remark(Verdict.INVALID, "needs either a queue or a topic attribute");
    }
    Selector filter = element.required("selector", InterceptorsReader::selector).orElse(null);
    return element
        .value("queue", text -> DestinationsReader.parseTargets(text, Destination.Kind.QUEUE))
        .or(
            () ->
                element.value(
                    "topic", text -> DestinationsReader.parseTargets(text, Destination.Kind.TOPIC)))
        .orElse(List.of())
        .stream()
        .map(to -> new Forward(to, filter));
  }

  private static Selector selector(String text) {
    try {
      return Selector.parse(Values.text(text));
    } catch (InvalidSelectorException e) {
      throw new BadValueException(String.valueOf(e.getMessage()));
    }
  }

  private static Mirror mirror(Element element) {
    element.apply(FAN_OUT);
    element.apply(List.of(BrokerRules.WIRING));
    return new Mirror(
        element.value("prefix", DestinationsReader::plainAffix).orElse(Mirror.DEFAULT.prefix()),
        element.value("postfix", DestinationsReader::plainAffix).orElse(Mirror.DEFAULT.postfix()));
  }
}
