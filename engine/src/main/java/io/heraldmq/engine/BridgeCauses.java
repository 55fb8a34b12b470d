package io.heraldmq.engine;

import io.heraldmq.engine.view.Diagnosis;
import io.heraldmq.message.Message;
import java.util.List;

/** Finds the bridges that hold up a queue. */
final class BridgeCauses {
  private final Links links;
  private final Dispatcher queue;
  private final long nowMillis;
  private final Causes causes;

  BridgeCauses(Links links, Dispatcher queue, long nowMillis, Causes causes) {
    this.links = links;
    this.queue = queue;
    this.nowMillis = nowMillis;
    this.causes = causes;
  }

  void check(List<Attachment> readers) {
    if (readers.isEmpty() && queue.backlog.waitingCount() > 0) {
      links.outages.stream()
          .filter(outage -> outage.rules.carries(queue.name))
          .forEach(this::onDown);
    }
    links.transfers.doubts(queue::equals).forEach(this::onDoubt);
    for (Attachment reader : readers) {
      Forwarding forwarding = reader.consumer.forwarding;
      if (forwarding != null) {
        check(reader.consumer, forwarding.link);
      }
    }
  }

  /** The message has a consumer beyond a bridge that may not take it there. */
  void onOutOfReach(Message message) {
    causes.add(
        Diagnosis.Kind.OUT_OF_REACH,
        "Messages are waiting that may not cross the bridge to their consumers.",
        "Raise the bridge's messageTTL, turn its flowBack on, or consume them at this broker.",
        "%s has crossed %s"
            .formatted(message.id(), Words.count(message.brokerPath().size(), "bridge")));
  }

  private void onDown(Outage outage) {
    causes.add(
        Diagnosis.Kind.BRIDGE_DOWN,
        "The queue has no consumer here, and a bridge that could carry it is down.",
        "Start the other broker, or check the connector's address and login.",
        "Bridge %s to %s has been down for %s: %s"
            .formatted(
                outage.rules.name(),
                outage.address,
                Words.duration(nowMillis - outage.sinceMillis),
                outage.problem));
  }

  private void onDoubt(Transfer.Route route, Transfers.Doubt doubt) {
    causes.add(
        Diagnosis.Kind.IN_DOUBT,
        "Messages may have crossed a bridge as it broke, and are kept from consumers until that is known.",
        "Bring the bridge back. If that broker is gone for good, POST its brokerId to"
            + " /api/v1/bridges/release, and they go on, perhaps a second time.",
        "Bridge %s to broker %s has left %s in doubt"
            .formatted(route.name(), route.brokerId(), Words.count(doubt.heldCount(), "message")));
  }

  private void check(Consumer consumer, Link link) {
    String bridge =
        "Bridge %s to broker %s".formatted(link.rules().name(), link.remote().brokerName());
    String refusal = link.shipping.refusalOf(consumer, queue);
    List<Delivery> sent =
        consumer.inFlight.open().stream().filter(each -> each.source.equals(queue)).toList();
    if (refusal != null) {
      causes.add(
          Diagnosis.Kind.BRIDGE_REFUSED,
          "The broker beyond a bridge refuses the queue's messages.",
          "Mend the cause there. The bridge tries again every few seconds.",
          bridge + " was told: " + Tracing.cut(refusal));
    } else if (!sent.isEmpty() && nowMillis - sent.get(0).timeMillis() >= Why.PATIENCE_MILLIS) {
      causes.add(
          Diagnosis.Kind.BRIDGE_BLOCKED,
          "The broker beyond a bridge is not confirming the queue's messages.",
          "Ask that broker why. It is most likely full.",
          "%s has waited %s for %s"
              .formatted(
                  bridge,
                  Words.duration(nowMillis - sent.get(0).timeMillis()),
                  Words.count(sent.size(), "confirmation")));
    }
  }
}
