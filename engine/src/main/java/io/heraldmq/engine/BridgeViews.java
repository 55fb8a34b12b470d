package io.heraldmq.engine;

import io.heraldmq.engine.view.BridgeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Shows the bridges that are up, those that are down, and what either has left in doubt. */
final class BridgeViews {
  private BridgeViews() {}

  static List<BridgeView> of(Links links) {
    Map<Transfer.Route, Transfers.Doubt> doubts = links.transfers.doubts(source -> true);
    List<BridgeView> views = new ArrayList<>();
    for (Link link : links.all()) {
      if (link.isOpen()) {
        Transfers.Doubt doubt = doubts.remove(link.shipping.route);
        views.add(of(link, doubt == null ? 0 : doubt.heldCount()));
      }
    }
    for (Outage outage : links.outages) {
      List<Transfer.Route> routes =
          doubts.keySet().stream()
              .filter(route -> route.name().equals(outage.rules.name()))
              .toList();
      long heldCount = 0;
      for (Transfer.Route route : routes) {
        Transfers.Doubt doubt = doubts.remove(route);
        heldCount += doubt == null ? 0 : doubt.heldCount();
      }
      views.add(
          new BridgeView(
              outage.rules.name(),
              false,
              true,
              outage.duplex,
              outage.address,
              null,
              null,
              false,
              outage.sinceMillis,
              0,
              0,
              0,
              0,
              heldCount,
              outage.problem));
    }
    doubts.forEach(
        (route, doubt) ->
            views.add(
                new BridgeView(
                    route.name(),
                    false,
                    true,
                    true,
                    null,
                    null,
                    null,
                    true,
                    doubt.sinceMillis(),
                    0,
                    0,
                    0,
                    0,
                    doubt.heldCount(),
                    "broker " + route.brokerId() + " has not connected again")));
    return List.copyOf(views);
  }

  private static BridgeView of(Link link, long heldCount) {
    Link.Terms terms = link.terms();
    List<Consumer> standIns =
        link.client.consumers().stream().filter(consumer -> consumer.forwarding != null).toList();
    return new BridgeView(
        terms.rules().name(),
        true,
        terms.role().sends(),
        terms.role().receives(),
        link.client.details().remoteAddress(),
        terms.remote().brokerName(),
        link.client.details().connectionId(),
        terms.exactlyOnce(),
        link.client.connectedMillis,
        standIns.size(),
        link.shipping.forwardedCount(),
        link.receivedCount(),
        standIns.stream().mapToLong(Consumer::unacknowledgedCount).sum(),
        heldCount,
        null);
  }
}
