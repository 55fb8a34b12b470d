package io.heraldmq.cli.migrate;

import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.openwire.BrokerInfo;
import io.heraldmq.openwire.BrokerSubscriptionInfo;
import io.heraldmq.openwire.ConnectionInfo;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.DataArrayResponse;
import io.heraldmq.openwire.DestinationInfo;
import io.heraldmq.openwire.Reply;
import io.heraldmq.openwire.TransactionInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the old broker has within the scope, and who is using it, as far as it will say. */
final class Survey {
  private static final String ADVISORY = "ActiveMQ.Advisory.";
  // A replay comes whole before the reply, if the prefetch has room for it.
  private static final int PREFETCH = 1_000_000;

  final List<Holder> holders = new ArrayList<>();

  /** In words, the consumers that would take messages from those holders. */
  final Set<String> rivals = new TreeSet<>();

  private final Wire source;
  private final Endpoint broker;
  private final Scope scope;
  private final Report report;

  Survey(Wire source, Endpoint broker, Scope scope, Report report) throws IOException, Refused {
    this.source = source;
    this.broker = broker;
    this.scope = scope;
    this.report = report;
    findQueues();
    if (scope.hasSubscriptions()) {
      findSubscriptions();
    }
    findRivals();
    findPreparedTransactions();
  }

  private void findQueues() throws IOException {
    Set<String> names = new TreeSet<>();
    // This connection is among them, unless advisories are off.
    boolean listed = !replay("Connection", ConnectionInfo.class).isEmpty();
    for (DestinationInfo info : replay("Queue", DestinationInfo.class)) {
      if (info.operation() == DestinationInfo.Operation.ADD) {
        names.add(info.destination().name());
      }
    }
    if (!listed && scope.namesNothing()) {
      report.leave("queues", "the old broker does not list them. Name each with --queue.");
    }
    for (DestinationPattern asked : scope.queues()) {
      if (!listed && !asked.hasWildcard()) {
        names.add(asked.source().name());
      } else if (names.stream().map(Destination::queue).noneMatch(asked::matches)) {
        report.leave(asked.source(), "the old broker lists no such queue");
      }
    }
    if (!listed) {
      report.note("The old broker sends no advisories, so its consumers cannot be seen.");
    }
    for (String name : names) {
      var queue = new Holder(Destination.queue(name));
      if (!scope.has(queue)) {
        continue;
      }
      if (queue.destination().isComposite()
          || new DestinationPattern(queue.destination()).hasWildcard()) {
        report.leave(queue, "to consume from this name would empty other queues");
      } else {
        holders.add(queue);
      }
    }
  }

  private void findSubscriptions() throws IOException, Refused {
    BrokerSubscriptionInfo list = askForSubscriptions();
    if (list == null) {
      holders.addAll(scope.unlisted());
      if (scope.unlisted().isEmpty() || !scope.subscriptions().isEmpty()) {
        report.leave(
            "durable subscriptions",
            "the old broker does not list them. Describe each with --unlisted-subscription.");
      }
      return;
    }
    if (!scope.unlisted().isEmpty()) {
      report.leave(
          "--unlisted-subscription", "this broker lists its subscriptions, so use --subscription");
    }
    Set<List<String>> missing = new LinkedHashSet<>(scope.subscriptions());
    for (ConsumerInfo info : list.subscriptions()) {
      if (info.clientId() != null && info.subscriptionName() != null) {
        var durable =
            new Holder.Durable(
                info.clientId(), info.subscriptionName(), info.selector(), info.noLocal());
        missing.remove(durable.key());
        addSubscription(new Holder(info.destination(), durable), durable);
      }
    }
    missing.forEach(key -> report.leave(key, "the old broker lists no such subscription"));
  }

  private void addSubscription(Holder holder, Holder.Durable durable) throws IOException {
    String name = durable.name();
    if (!scope.has(holder)) {
      return;
    }
    if (name.startsWith("NC-DS_")) {
      checkBridge(holder, durable.clientId());
    } else if (name.startsWith("AT_LEAST_ONCE:") || name.startsWith("EXACTLY_ONCE:")) {
      report.leave(holder, "it belongs to an MQTT session, which cannot be moved");
    } else if (holder.destination().name().startsWith(ADVISORY)) {
      report.leave(holder, "advisories are about the old broker");
    } else {
      holders.add(holder);
    }
  }

  /** Its messages are owed to the broker beyond the bridge, so it is never moved. */
  private void checkBridge(Holder holder, String clientId) throws IOException {
    try (Wire owner = Wire.open(broker, clientId, null)) {
      if (Look.hasMessages(owner, holder)) {
        report.leave(holder, "it belongs to a bridge. Bring that up to deliver its messages.");
      }
    } catch (Refused e) {
      report.leave(holder, "it belongs to a bridge, and " + e.reason());
    }
  }

  /** ActiveMQ lists them, the offline ones too, to a bridge that wants to copy them. */
  private @Nullable BrokerSubscriptionInfo askForSubscriptions() throws IOException, Refused {
    String name = Wire.CLIENT_ID + "-" + UUID.randomUUID();
    var introduction =
        new BrokerInfo(
            0,
            false,
            name,
            // The broker may pass this address on to its failover clients.
            source.greeting().brokerUrl(),
            List.of(),
            name,
            false,
            false,
            false,
            false,
            true,
            0,
            null,
            "syncDurableSubs=true\nconsumerTTL=-1\ndynamicallyIncludedDestinations=[topic://>]\n");
    try (Wire bridge = Wire.open(broker, name, introduction)) {
      return bridge.subscriptions();
    }
  }

  private void findRivals() throws IOException {
    for (ConsumerInfo consumer : replay("Consumer.>", ConsumerInfo.class)) {
      for (Holder holder : holders) {
        if (takesFrom(consumer, holder)) {
          rivals.add("%s has the consumer %s".formatted(holder, consumer.consumerId()));
        }
      }
    }
  }

  private static boolean takesFrom(ConsumerInfo consumer, Holder holder) {
    Holder.Durable durable = holder.durable();
    if (durable != null) {
      return durable.name().equals(consumer.subscriptionName())
          && (consumer.clientId() == null || durable.clientId().equals(consumer.clientId()))
          && holder.destination().equals(consumer.destination());
    }
    return !consumer.browser()
        && consumer.destination().parts().stream()
            .anyMatch(part -> new DestinationPattern(part).matches(holder.destination()));
  }

  private void findPreparedTransactions() throws IOException, Refused {
    Reply reply =
        source.call(
            id -> new TransactionInfo(id, true, source.id, null, TransactionInfo.Type.RECOVER));
    if (reply instanceof DataArrayResponse prepared && !prepared.transactions().isEmpty()) {
      report.leave(
          prepared.transactions().size() + " prepared XA transactions",
          "their messages are hidden until their transaction manager ends them");
    }
  }

  /** The present state, as an advisory topic tells it to a new subscriber. */
  private <T> List<T> replay(String topic, Class<T> type) throws IOException {
    List<T> subjects = new ArrayList<>();
    ConsumerId consumer = source.newConsumerId();
    try {
      source.consume(
          consumer,
          new Holder(Destination.topic(ADVISORY + topic)),
          false,
          PREFETCH,
          dispatch -> {
            if (dispatch.message() != null && type.isInstance(dispatch.message().dataStructure())) {
              subjects.add(type.cast(dispatch.message().dataStructure()));
            }
          });
      source.stop(consumer);
    } catch (Refused e) {
      report.leave("whatever " + ADVISORY + topic + " would show", e.reason());
    }
    return subjects;
  }
}
