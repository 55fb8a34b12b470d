package io.heraldmq.engine;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.view.Trace;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageId;
import io.heraldmq.store.Backlog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records what becomes of messages. Each kind of step has a trail of its own, so that a busy traced
 * queue, or a purge of millions, cannot push out the record of a dead letter.
 */
final class Tracing {
  private static final String KEY = "traced/";
  private static final int LONGEST_TEXT = 512;
  private static final int MOST_REMEMBERED = 16_384;

  private final Core core;
  private final Trail traffic;
  private final Trail trouble;
  private final Trail operations;
  private final Map<Destination, DestinationPattern> traced = new LinkedHashMap<>();
  private final Map<Destination, Boolean> covered = new HashMap<>();
  private long lastOrder;
  private long changeCount;

  Tracing(Core core) {
    this.core = core;
    traffic = new Trail(core, "traffic");
    trouble = new Trail(core, "trouble");
    operations = new Trail(core, "operations");
    core.readCatalog(
        KEY,
        (text, in) -> {
          Destination name = Destination.parse(text, Destination.Kind.QUEUE);
          traced.put(name, new DestinationPattern(name));
        });
    // Above every number of an earlier run, as with deliveries.
    lastOrder = core.clock.epochMillis() << 20;
  }

  /** An ID or text as it is recorded. */
  static String cut(String text) {
    return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT);
  }

  boolean isOn() {
    return !traced.isEmpty();
  }

  boolean covers(Destination destination) {
    if (traced.isEmpty()) {
      return false;
    }
    if (covered.size() >= MOST_REMEMBERED) {
      covered.clear();
    }
    return covered.computeIfAbsent(
        destination, name -> traced.values().stream().anyMatch(each -> each.matches(name)));
  }

  List<Destination> traced() {
    return List.copyOf(traced.keySet());
  }

  void setTraced(Destination name, boolean on) {
    covered.clear();
    if (on) {
      traced.put(name, new DestinationPattern(name));
      core.store.put(KEY + name, new byte[0]);
    } else {
      traced.remove(name);
      core.store.delete(KEY + name);
    }
  }

  /** How many of the store's changes were the trails'. No client's reply needs to await those. */
  long changeCount() {
    return changeCount;
  }

  List<Backlog> backlogs() {
    return Stream.of(trouble, operations, traffic).flatMap(Trail::backlogs).toList();
  }

  void onTick() {
    long nowMillis = core.clock.epochMillis();
    traffic.onTick(nowMillis);
    trouble.onTick(nowMillis);
    operations.onTick(nowMillis);
  }

  /** A copy of a message has reached a destination, or the scheduler. */
  void onPublished(Routing.Copy copy, @Nullable ConnectionDetails sender) {
    Destination at = copy.destination();
    Message cached = copy.body().message();
    boolean scheduled = at.equals(Schedules.NAME);
    if (cached != null && !covers(at) && !covers(addressOf(cached, at))) {
      return;
    }
    if (cached == null && !covers(at) && !scheduled) {
      return;
    }
    long order = ++lastOrder;
    String reach = at.isTopic() ? ", for " + Words.count(copy.takers().size(), "subscription") : "";
    core.store.read(
        copy.body(),
        message -> {
          Destination to = addressOf(message, at);
          if (scheduled && covers(to)) {
            String text = "Scheduled for later delivery to " + to;
            add(traffic, order, Trace.Kind.SCHEDULED, message, to, text, sender);
          } else if (!scheduled && sender != null && to.equals(at)) {
            add(traffic, order, Trace.Kind.SENT, message, at, "Sent to " + at + reach, sender);
          } else if (!scheduled) {
            String text = (to.equals(at) ? "Routed" : "Routed from " + to) + " to " + at + reach;
            add(traffic, order, Trace.Kind.ROUTED, message, at, text, sender);
          }
        });
  }

  void onDelivered(Delivery delivery) {
    Message message = delivery.message();
    Destination from = message.originalDestination();
    if (delivery.source.role == Dispatcher.Role.ADVISORIES
        || !(covers(message.destination()) || (from != null && covers(from)))) {
      return;
    }
    delivery.traced = true;
    int failures = delivery.redeliveryCount();
    String text =
        "Delivered to consumer "
            + delivery.consumer.details.id()
            + (failures == 0 ? "" : ", after " + Words.count(failures, "failed attempt"));
    ConnectionDetails to = delivery.consumer.client.details();
    add(traffic, ++lastOrder, Trace.Kind.DELIVERED, message, message.destination(), text, to);
  }

  /** What came of a delivery, if that was traced. */
  void onOutcome(Delivery delivery, Trace.Kind kind, String text) {
    if (delivery.traced && !core.stopping) {
      ConnectionDetails by = delivery.consumer.client.details();
      add(
          traffic,
          ++lastOrder,
          stepOf(kind, delivery.messageId, null, delivery.source.name, text, by));
    }
  }

  /** An unhappy turn, which is recorded whether or not its destination is traced. */
  void onTrouble(Trace.Kind kind, Message message, String text) {
    add(trouble, ++lastOrder, kind, message, message.destination(), text, null);
  }

  /** A send-once destination has dropped a repeat. */
  void onRepeat(Routing.Copy copy) {
    core.store.read(
        copy.body(),
        message ->
            onTrouble(
                Trace.Kind.DISCARDED,
                message,
                "Dropped: %s has had a message with its %s"
                    .formatted(copy.destination(), SendOnce.PROPERTY)));
  }

  void onOperation(Trace.Kind kind, Message message, String text, Operator by) {
    add(operations, ++lastOrder, kind, message, message.destination(), text, by.details());
  }

  /** Where its sender addressed it. A topic's copy has been given the topic's name. */
  private static Destination addressOf(Message message, Destination at) {
    return at.isTopic() && at.equals(message.destination())
        ? requireNonNullElse(message.originalDestination(), at)
        : message.destination();
  }

  private void add(
      Trail trail,
      long order,
      Trace.Kind kind,
      Message message,
      Destination at,
      String text,
      @Nullable ConnectionDetails by) {
    // A read may end after the last checkpoint has begun, which no change may follow.
    if (!core.stopping) {
      add(trail, order, stepOf(kind, message.id(), message.correlationId(), at, text, by));
    }
  }

  private void add(Trail trail, long order, Trace.Step step) {
    long before = core.store.changeCount();
    trail.add(order, step);
    changeCount += core.store.changeCount() - before;
  }

  private Trace.Step stepOf(
      Trace.Kind kind,
      MessageId id,
      @Nullable String correlationId,
      Destination at,
      String text,
      @Nullable ConnectionDetails by) {
    return new Trace.Step(
        core.clock.epochMillis(),
        kind,
        cut(id.toString()),
        correlationId == null ? null : cut(correlationId),
        at,
        cut(text),
        by == null || by.clientId().isEmpty() ? null : by.clientId(),
        by == null ? null : by.userName(),
        by == null ? null : by.remoteAddress());
  }
}
