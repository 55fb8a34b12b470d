package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.Body;
import io.heraldmq.store.Placement;
import java.util.ArrayList;
import java.util.List;

/** Finds the backlogs that a message belongs in, and puts it there. */
final class Router {
  private static final int HIGHEST_PRIORITY = Backlog.LANES - 1;

  private final Core core;

  Router(Core core) {
    this.core = core;
  }

  /** The destinations that a send to this name reaches. Missing ones are created. */
  List<Place> placesOf(Destination destination, ConnectionDetails sender) throws Refusal {
    Place known = core.destinations.find(destination);
    if (known != null) {
      return List.of(known);
    }
    List<Destination> names = destination.parts();
    if (names.isEmpty()) {
      throw new Refusal(Refusal.Kind.INVALID_DESTINATION, destination + " names no destination");
    }
    if (names.stream().anyMatch(AdvisoryNames::isAdvisory)) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "Only the broker may send to " + destination);
    }
    List<Place> places = new ArrayList<>();
    for (Destination name : names) {
      places.add(core.destinations.obtain(name, sender));
    }
    return places;
  }

  Routing route(Body body, List<Place> places) {
    Message message = requireNonNull(body.message());
    List<Routing.Copy> copies = new ArrayList<>(places.size());
    for (Place found : places) {
      Place place = requireNonNullElse(core.destinations.find(found.name), found);
      // A queue names itself when it delivers. A subscription may span topics, so its copy must.
      Message copy = place instanceof Topic ? message.routedTo(place.name) : message;
      boolean same = copy.destination().equals(message.destination());
      copies.add(new Routing.Copy(place.name, same ? body : new Body(copy), place.takers(copy)));
    }
    int lane = Math.max(0, Math.min(HIGHEST_PRIORITY, message.priority()));
    var placement =
        new Placement(lane, Math.max(0, message.expiration()), Groups.keyOf(message.groupId()));
    return new Routing(message, placement, copies);
  }

  /** The gate is a batch that must commit before anyone sees the message, or 0. */
  void publish(Routing routing, long gate) {
    for (Routing.Copy copy : routing.copies()) {
      boolean awaited = false;
      for (Dispatcher taker : currentTakers(copy)) {
        taker.add(copy.body(), routing.placement(), gate);
        awaited |= taker.hasConsumers() || copy.destination().isTopic();
      }
      Message message = routing.message();
      if (message != null) {
        announce(EventType.MESSAGE_DELIVERED, copy.destination(), message);
        if (!awaited) {
          announce(EventType.MESSAGE_NO_CONSUMER, copy.destination(), message);
        }
      }
    }
  }

  /** Sends a message of the broker's own making. Nothing can refuse it. */
  void publishOwn(Message message) {
    Place place = core.destinations.obtainForBroker(message.destination());
    publish(route(new Body(message), List.of(place)), 0);
  }

  /** A queue that was removed while a transaction held a message for it comes back. */
  private List<Dispatcher> currentTakers(Routing.Copy copy) {
    List<Dispatcher> takers = copy.takers();
    if (copy.destination().kind() == Destination.Kind.QUEUE
        && (takers.isEmpty() || takers.get(0).isDestroyed())) {
      return List.of(((Queue) core.destinations.obtainForBroker(copy.destination())).dispatcher);
    }
    return takers;
  }

  private void announce(EventType type, Destination at, Message message) {
    if (core.events.wants(type, at)) {
      core.events.accept(new Event.OfMessage(type, at, message, null));
    }
  }
}
