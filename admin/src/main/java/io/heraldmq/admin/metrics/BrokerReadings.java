package io.heraldmq.admin.metrics;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.view.BridgeView;
import io.heraldmq.engine.view.BrokerView;
import io.heraldmq.engine.view.Counts;
import io.heraldmq.engine.view.DestinationView;
import java.util.Comparator;
import java.util.List;

/** The series of a broker that is serving. */
final class BrokerReadings {
  private static final int MOST_DESTINATIONS = 1_000;

  // Past the cap, those with a backlog matter most. The sort is stable, so the rest do not churn.
  private static final Comparator<DestinationView> FULLEST_FIRST =
      Comparator.comparingLong((DestinationView view) -> view.counts().size())
          .thenComparing(view -> view.consumers() + view.producers() > 0)
          .reversed();

  private final Series series;

  BrokerReadings(Series series) {
    this.series = series;
  }

  void read(Admin admin) {
    BrokerView broker = admin.broker();
    List<DestinationView> lasting =
        admin.destinations().stream()
            .filter(view -> !view.destination().isTemporary())
            .filter(view -> !AdvisoryNames.isAdvisory(view.destination()))
            .sorted(FULLEST_FIRST)
            .toList();
    List<BridgeView> bridges = admin.bridges();
    totals(broker);
    lasting.stream().limit(MOST_DESTINATIONS).forEach(this::destination);
    series.set(
        "herald_destinations_omitted",
        "Queues and topics that have no series, because of the cap",
        Math.max(0, lasting.size() - MOST_DESTINATIONS));
    bridges.forEach(this::bridge);
  }

  private void totals(BrokerView view) {
    series.set("herald_queues", "Queues", view.queues());
    series.set("herald_topics", "Topics", view.topics());
    series.set("herald_connections", "Open connections", view.connections());
    series.set("herald_connects_total", "Connections let in", view.totalConnections());
    series.set("herald_consumers", "Consumers", view.consumers());
    series.set("herald_producers", "Producers", view.producers());
    series.set("herald_messages", "Messages waiting or in flight", view.messages());
    series.set("herald_in_flight_messages", "Messages not yet acknowledged", view.inFlight());
    series.set("herald_scheduled_messages", "Messages that are not yet due", view.scheduled());
    series.set("herald_enqueued_total", "Messages that reached a destination", view.enqueued());
    series.set("herald_dispatched_total", "Deliveries to consumers", view.dispatched());
    series.set("herald_dequeued_total", "Messages that left, by any way", view.dequeued());
    series.set("herald_expired_total", "Messages that expired", view.expired());
    series.flag("herald_full", "1 if a limit holds producers back", !view.problems().isEmpty());
    usage("memory", view.memory());
    usage("store", view.store());
    usage("temp", view.temp());
  }

  private void usage(String kind, BrokerView.Usage usage) {
    series.set("herald_usage_bytes", "Space in use", usage.usedBytes(), "kind", kind);
    if (usage.limitBytes() != null) {
      series.set("herald_usage_limit_bytes", "Space allowed", usage.limitBytes(), "kind", kind);
    }
  }

  private void destination(DestinationView view) {
    String kind = view.destination().isQueue() ? "queue" : "topic";
    String stem = "herald_" + kind;
    String[] name = {kind, view.name()};
    Counts counts = view.counts();
    series.set(stem + "_messages", "Messages waiting or in flight", counts.size(), name);
    series.set(stem + "_in_flight_messages", "Not yet acknowledged", counts.inFlight(), name);
    series.set(stem + "_consumers", "Consumers", view.consumers(), name);
    series.set(stem + "_enqueued_total", "Messages that came", counts.enqueued(), name);
    series.set(stem + "_dequeued_total", "Messages that left", counts.dequeued(), name);
    series.set(stem + "_expired_total", "Messages that expired", counts.expired(), name);
    series.set(stem + "_blocked_sends_total", "Sends that had to wait", view.blockedSends(), name);
    if (counts.oldestAgeMillis() != null) {
      series.set(
          stem + "_oldest_message_age_seconds",
          "Since the message at the front arrived; 0 if there is none",
          counts.oldestAgeMillis() / 1e3,
          name);
    }
    if (view.destination().isQueue()) {
      series.flag("herald_queue_paused", "1 if an operator has paused it", view.paused(), name);
    }
    if (view.deadLetterQueue()) {
      series.set("herald_dead_letters", "Messages in a dead letter queue", counts.size(), name);
    }
  }

  private void bridge(BridgeView view) {
    String[] name = {"bridge", view.name(), "address", requireNonNullElse(view.address(), "")};
    series.flag("herald_bridge_connected", "1 if the bridge is up", view.connected(), name);
    series.set("herald_bridge_forwarded_total", "Messages sent across", view.forwarded(), name);
    series.set("herald_bridge_received_total", "Messages that came across", view.received(), name);
    series.set("herald_bridge_in_flight_messages", "Messages crossing", view.inFlight(), name);
    series.set("herald_bridge_in_doubt_messages", "May have crossed", view.inDoubt(), name);
  }
}
