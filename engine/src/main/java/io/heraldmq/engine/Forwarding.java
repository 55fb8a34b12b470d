package io.heraldmq.engine;

import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which messages a consumer takes that stands in for those of another broker. */
final class Forwarding {
  private static final Comparator<Subscription> BEST_ROUTE_FIRST =
      Comparator.<Subscription, Boolean>comparing(subscription -> !subscription.isDurable())
          .thenComparingInt(each -> each.forwarding == null ? 0 : each.forwarding.path.size());

  /** Any user may call itself any broker, so its word counts only against its own bridges. */
  private record Reached(@Nullable String userName, String brokerId) {}

  final Link link;
  final Windows windows = new Windows();

  /** From the broker that has the real consumers to the one at the bridge's other end. */
  private final List<String> path;

  /** It stands for the bridge's configuration, and for no consumer. */
  boolean pushed;

  /** It takes nothing new, and closes when what it has taken has crossed. */
  boolean retiring;

  @Nullable Subscription subscription;

  Forwarding(Link link, List<String> path) {
    this.link = link;
    this.path = path;
  }

  /**
   * Adds those of a topic's bridged subscriptions that are to carry a message which they all want.
   * A broker gives it to all its subscribers, so it must get only one copy.
   */
  static void addOnePerBroker(List<Subscription> bridged, List<Dispatcher> takers) {
    if (bridged.size() == 1) {
      takers.add(bridged.get(0).dispatcher);
      return;
    }
    bridged.sort(BEST_ROUTE_FIRST);
    Set<@Nullable String> bridges = new HashSet<>();
    Set<Reached> reached = new HashSet<>();
    for (Subscription subscription : bridged) {
      Forwarding plain = subscription.isDurable() ? null : subscription.forwarding;
      if ((plain == null || !reached.contains(plain.reach(plain.path.get(0))))
          && bridges.add(subscription.bridgeClientId)) {
        takers.add(subscription.dispatcher);
        if (plain != null) {
          plain.path.forEach(brokerId -> reached.add(plain.reach(brokerId)));
        }
      }
    }
  }

  void serve(Subscription served) {
    subscription = served;
    served.forwarding = this;
    served.bridgeClientId = link.client.details().clientId();
  }

  /** Whether a topic's message belongs in its subscription. */
  boolean wants(Message message) {
    return !retiring && isOnward(message) && link.rules().carries(message.destination());
  }

  boolean takes(Dispatcher source, Message message) {
    if (source.role != Dispatcher.Role.QUEUE) {
      // A durable subscription collects everything until its bridge has first connected.
      return isOnward(message) && link.rules().carries(message.destination());
    }
    if (isOnward(message)) {
      return true;
    }
    boolean stranded = isStranded(source, message);
    source.keptFromBridge |= !stranded;
    return stranded;
  }

  /** The message as the other broker is to get it. A stranded one starts a new journey. */
  Message outbound(Delivery delivery, String ownBrokerId) {
    Message message = delivery.message();
    Message.Builder out = message.toBuilder().redeliveryCount(delivery.redeliveryCount());
    List<String> been = new ArrayList<>(1);
    if (isOnward(message)) {
      been.addAll(message.brokerPath());
    } else {
      // A broker that it has been at would drop it as a repeat.
      out.properties(MessageProperties.without(message.properties(), Set.of(SendOnce.PROPERTY)));
    }
    been.add(ownBrokerId);
    return out.brokerPath(been).build();
  }

  private Reached reach(String brokerId) {
    return new Reached(link.client.access.identity().name(), brokerId);
  }

  private boolean isOnward(Message message) {
    List<String> been = message.brokerPath();
    if (!link.rules().letsMessageOn(been.size())) {
      return false;
    }
    // One durable subscription serves all the brokers beyond, whichever of them asked first.
    if (subscription != null && subscription.isDurable()) {
      return !been.contains(link.remote().brokerId());
    }
    return been.isEmpty() || Collections.disjoint(been, path);
  }

  /**
   * Whether it must go back, or past its TTL, to be consumed at all. It goes only towards the
   * nearest consumers, so it cannot go round in circles.
   */
  private boolean isStranded(Dispatcher queue, Message message) {
    if (!mayRescue(queue, message)) {
      return false;
    }
    for (Attachment other : queue.attachments()) {
      Forwarding rival = other.consumer.forwarding;
      boolean better =
          rival == null
              || (!rival.retiring
                  && (rival.isOnward(message)
                      || (rival.path.size() < path.size() && rival.mayRescue(queue, message))));
      if (better && !other.isBrowser() && other.matches(message, 0)) {
        return false;
      }
    }
    return true;
  }

  private boolean mayRescue(Dispatcher queue, Message message) {
    List<String> been = message.brokerPath();
    return link.rules().flowBack()
        && !pushed
        && !been.isEmpty()
        && (queue.consumedHere || been.contains(link.remote().brokerId()));
  }
}
