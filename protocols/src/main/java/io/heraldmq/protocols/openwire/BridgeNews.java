package io.heraldmq.protocols.openwire;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Link;
import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.BridgeRules;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import io.heraldmq.message.Subject;
import io.heraldmq.openwire.ConsumerInfo;
import io.heraldmq.openwire.DataStructure;
import io.heraldmq.openwire.DestinationInfo;
import io.heraldmq.openwire.MessageAck;
import io.heraldmq.openwire.RemoveInfo;
import io.heraldmq.openwire.RemoveSubscriptionInfo;
import io.heraldmq.openwire.WireMessage;
import org.jspecify.annotations.Nullable;

/**
 * Follows the advisories in which the other broker tells of consumers and temporary destinations.
 */
final class BridgeNews {
  private static final String CONSUMERS = "ActiveMQ.Advisory.Consumer.";
  private static final String TEMPORARIES =
      ",ActiveMQ.Advisory.TempQueue,ActiveMQ.Advisory.TempTopic";
  private static final int PREFETCH = 1_000;

  private final Wire wire;
  private final Link link;
  private final ConsumerId id;
  private int unacknowledgedCount;

  BridgeNews(Wire wire, Link link, String connectionId, long session) {
    this.wire = wire;
    this.link = link;
    id = new ConsumerId(connectionId, session, 1);
  }

  static ConsumerDetails consumerOf(ConsumerInfo info) {
    return new ConsumerDetails(
        info.consumerId(),
        info.destination(),
        info.selector(),
        info.clientId(),
        info.subscriptionName(),
        info.prefetchSize(),
        0,
        info.priority(),
        info.browser(),
        false,
        info.exclusive(),
        false,
        Sharing.NONE,
        info.brokerPath());
  }

  void subscribe() {
    BridgeRules rules = link.terms().rules();
    if (!rules.staticOnly()) {
      Destination topics =
          Destination.topic(rules.consumerAdvisories() + (rules.temporaries() ? TEMPORARIES : ""));
      wire.write(
          ConsumerInfo.of(
              new ConsumerDetails(
                  id,
                  topics,
                  null,
                  null,
                  null,
                  PREFETCH,
                  0,
                  0,
                  false,
                  false,
                  false,
                  false,
                  Sharing.NONE)));
      wire.flush();
    }
  }

  /** On a duplex bridge, ActiveMQ sends these as it sends any other message. */
  boolean isNews(WireMessage message) {
    Destination topic = message.message().destination();
    return AdvisoryNames.isAdvisory(topic)
        && (topic.name().startsWith(CONSUMERS) || AdvisoryNames.tellsOfTemporaries(topic));
  }

  void onAdvisory(@Nullable WireMessage advisory) {
    if (advisory == null || advisory.dataStructure() == null) {
      // A new bridge is told the present state.
      wire.drop("some of its advisories were lost");
      return;
    }
    try {
      Subject news = subjectOf(advisory.dataStructure());
      if (news != null) {
        link.onNews(news);
      }
    } catch (Refusal refusal) {
      wire.drop(String.valueOf(refusal.getMessage()));
    }
    if (++unacknowledgedCount >= PREFETCH / 2) {
      wire.write(
          new MessageAck(
              0,
              false,
              advisory.message().destination(),
              null,
              id,
              MessageAck.Type.STANDARD,
              null,
              advisory.id(),
              unacknowledgedCount,
              null));
      wire.flush();
      unacknowledgedCount = 0;
    }
  }

  private static @Nullable Subject subjectOf(DataStructure structure) {
    if (structure instanceof ConsumerInfo consumer) {
      return consumerOf(consumer);
    } else if (structure instanceof RemoveInfo end
        && end.target() instanceof RemoveInfo.Consumer consumer) {
      return new Subject.ConsumerEnd(consumer.id());
    } else if (structure instanceof RemoveSubscriptionInfo end) {
      return new Subject.SubscriptionEnd(
          "",
          requireNonNullElse(end.clientId(), ""),
          requireNonNullElse(end.subscriptionName(), ""));
    } else if (structure instanceof DestinationInfo change) {
      boolean added = change.operation() == DestinationInfo.Operation.ADD;
      return new Subject.DestinationChange(change.destination(), added, null, change.brokerPath());
    }
    return null;
  }
}
