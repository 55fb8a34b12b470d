package io.heraldmq.engine;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.config.Grants;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Answers requests to {@code ActiveMQ.Statistics.*} with map messages, under ActiveMQ's keys. */
final class Statistics implements Service {
  private static final String PREFIX = "ActiveMQ.Statistics.";
  private static final String DESTINATION = PREFIX + "Destination";
  private static final String BROKER = PREFIX + "Broker";
  private static final String SUBSCRIPTION = PREFIX + "Subscription";

  /**
   * As a property, or at the end of the address: asks for an empty message after the last reply.
   */
  private static final String END_MARK = "ActiveMQ.Statistics.Destination.List.End.With.Null";

  private final Core core;

  Statistics(Core core) {
    this.core = core;
  }

  @Override
  public boolean listensAt(Destination destination) {
    String name = destination.name();
    return core.config.statistics()
        && (name.startsWith(DESTINATION)
            || name.startsWith(BROKER)
            || name.startsWith(SUBSCRIPTION));
  }

  @Override
  public void handle(Message request, Client sender, Runnable done) throws Refusal {
    Destination replyTo = request.replyTo();
    if (replyTo == null) {
      throw new Refusal(
          Refusal.Kind.INVALID_MESSAGE, "A request for statistics needs a JMSReplyTo");
    }
    core.router.legsOf(replyTo, sender);
    for (Map<String, Object> report : reports(request, sender.access)) {
      core.router.publishOwn(
          Message.builder(core.newMessageId(), replyTo)
              .bodyType(BodyType.MAP)
              .content(MessageProperties.encode(report))
              .correlationId(request.correlationId())
              .type("Advisory")
              .timestamp(core.clock.epochMillis())
              .brokerInTime(core.clock.epochMillis())
              .build());
    }
    done.run();
  }

  private List<Map<String, Object>> reports(Message request, Access access) {
    String address = request.destination().name();
    List<Map<String, Object>> reports = new ArrayList<>();
    if (address.startsWith(BROKER)) {
      reports.add(ofBroker());
    } else if (address.startsWith(SUBSCRIPTION)) {
      core.clients.all().stream()
          .flatMap(client -> client.consumers().stream())
          .filter(
              consumer ->
                  !consumer.isBuiltInWatcher()
                      && access.allows(Grants.Right.READ, consumer.details.destination()))
          .forEach(consumer -> reports.add(ofConsumer(consumer)));
    } else {
      String query =
          address
              .substring(DESTINATION.length())
              .replace("." + END_MARK, "")
              .replaceFirst("^\\.", "");
      core.destinations.matching(new Destination(request.destination().kind(), query)).stream()
          .filter(
              place ->
                  access.allows(Grants.Right.READ, place.name)
                      || access.allows(Grants.Right.WRITE, place.name))
          .forEach(place -> reports.add(ofPlace(place)));
      if (address.endsWith(END_MARK)
          || MessageProperties.get(request.properties(), END_MARK) != null) {
        reports.add(Map.of());
      }
    }
    return reports;
  }

  private Map<String, Object> ofPlace(Place place) {
    Map<String, Object> report = common(place.dispatchers(), place.name::equals);
    report.put("destinationName", place.name.toString());
    if (place instanceof Topic topic) {
      report.put("enqueueCount", topic.publishedCount());
    }
    long limit =
        place.policy.memoryLimitBytes() > 0
            ? place.policy.memoryLimitBytes()
            : core.store.cacheBytes();
    putUsage(
        report,
        "memory",
        place.dispatchers().stream().mapToLong(each -> each.backlog.cachedBytes()).sum(),
        limit);
    return report;
  }

  private Map<String, Object> ofBroker() {
    Map<String, Object> report =
        common(
            Stream.concat(core.destinations.dispatchers(), core.subscriptions.dispatchers())
                .toList(),
            any -> true);
    Store.Usage usage = core.store.usage();
    putUsage(report, "memory", usage.memoryBytes(), core.store.cacheBytes());
    putUsage(report, "store", usage.journalBytes(), core.store.limits().journalBytes());
    putUsage(report, "temp", usage.spillBytes(), core.store.limits().spillBytes());
    report.put("openwire", core.origin().brokerUrl());
    return report;
  }

  private Map<String, Object> common(List<Dispatcher> backlogs, Predicate<Destination> produced) {
    var sum = new Counters();
    backlogs.forEach(each -> sum.addAll(each.counters));
    long size = backlogs.stream().mapToLong(each -> each.backlog.size()).sum();
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("brokerName", core.origin().brokerName());
    report.put("brokerId", core.origin().brokerId());
    report.put("size", size);
    report.put("enqueueCount", sum.enqueued);
    report.put("dequeueCount", sum.dequeued);
    report.put("dispatchCount", sum.dispatched);
    report.put("expiredCount", sum.expired);
    report.put(
        "inflightCount",
        size - backlogs.stream().mapToLong(each -> each.backlog.waitingCount()).sum());
    report.put("averageMessageSize", sum.enqueuedBytes / Math.max(1, sum.enqueued));
    report.put("averageEnqueueTime", sum.waitedMillis / (double) Math.max(1, sum.dispatched));
    report.put("maxEnqueueTime", (double) sum.longestWaitMillis);
    report.put("minEnqueueTime", (double) sum.shortestWaitMillis);
    report.put("consumerCount", backlogs.stream().mapToLong(Dispatcher::consumerCount).sum());
    report.put("producerCount", core.clients.producedDestinations().filter(produced).count());
    return report;
  }

  private static Map<String, Object> ofConsumer(Consumer consumer) {
    ConsumerDetails details = consumer.details;
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("destinationName", details.destination().toString());
    report.put("clientId", consumer.client.details().clientId());
    report.put("connectionId", details.id().connectionId());
    report.put("sessionId", details.id().session());
    report.put("selector", requireNonNullElse(details.selector(), ""));
    report.put("prefetchSize", consumer.prefetch());
    report.put("dispatchedCounter", consumer.deliveredCount());
    report.put("dispatchedQueueSize", consumer.unacknowledgedCount());
    report.put("dequeueCounter", consumer.deliveredCount() - consumer.unacknowledgedCount());
    report.put("exclusive", details.exclusive());
    report.put("retroactive", details.retroactive());
    report.put("slowConsumer", consumer.pace.isSlow());
    return report;
  }

  private static void putUsage(Map<String, Object> report, String name, long used, long limit) {
    report.put(name + "Usage", used);
    report.put(name + "Limit", limit);
    report.put(name + "PercentUsage", (int) (100.0 * used / Math.max(1, limit)));
  }
}
