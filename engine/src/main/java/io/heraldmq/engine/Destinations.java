package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.Grants;
import io.heraldmq.engine.config.Policy;
import io.heraldmq.engine.event.Event;
import io.heraldmq.engine.event.EventType;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.store.Backlog;
import io.heraldmq.store.format.ByteWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues and topics that exist, and the standing interests in those that will. */
final class Destinations {
  private static final String QUEUE_KEY = "queue/";
  private static final String PAUSED_KEY = "paused/";
  private static final int LONGEST_NAME = 4_096;

  /** A consumer or subscription that wants every destination that it matches, now or later. */
  interface Interest {
    void join(Place place);
  }

  private final Core core;
  private final Quota quota;

  /** For what a queue takes beyond a topic: its backlog and its dispatcher. Only counted. */
  private final Quota queues;

  private final Map<Destination, Place> places = new LinkedHashMap<>();
  private final Wildcards wildcards;

  /** By the ID of the connection that made them. */
  private final Map<String, Set<Destination>> temporaries = new HashMap<>();

  /** The latest batch in which a queue or durable subscription was created or removed. */
  long changedBatch;

  Destinations(Core core) {
    this.core = core;
    quota = core.quotas.ofThings("destinations", 4_096, 1_024);
    queues = core.quotas.ofThings("queues", 4_096, 1_024);
    wildcards = new Wildcards(core.quotas);
  }

  void restore() {
    core.readCatalog(
        QUEUE_KEY,
        (suffix, in) -> {
          Destination name = Destination.queue(suffix);
          Backlog backlog = core.store.backlog(in.number());
          var queue = new Queue(core, name, policyOf(name), backlog);
          queue.dispatcher.setPaused(core.store.catalog().containsKey(PAUSED_KEY + suffix));
          install(queue);
          core.advisories.onRestored(name);
        });
  }

  /** For a topic that a stored subscription names. */
  void restoreTopic(Destination name) {
    if (!places.containsKey(name)) {
      install(new Topic(name, policyOf(name)));
      core.advisories.onRestored(name);
    }
  }

  void createConfigured() {
    core.config.destinations().stream()
        .flatMap(destination -> destination.parts().stream())
        .filter(name -> !AdvisoryNames.isAdvisory(name))
        .forEach(name -> obtainForBroker(name));
  }

  @Nullable Place find(Destination name) {
    return places.get(name);
  }

  /** Creates a missing queue or topic, but never a temporary one. */
  Place obtain(Destination name, Client by) throws Refusal {
    Place place = places.get(name);
    if (place != null) {
      return place;
    }
    if (name.isTemporary()) {
      throw new Refusal(
          Refusal.Kind.NO_SUCH_DESTINATION, "The destination " + name + " does not exist");
    }
    checkNew(name, by);
    return create(name, by.details());
  }

  /** As {@link #obtain}, for a message that the broker has accepted and must put somewhere. */
  Place obtainForBroker(Destination name) {
    Place place = places.get(name);
    return place != null ? place : create(name, null);
  }

  Place createForOperator(Destination name, ConnectionDetails by) throws Refusal {
    checkRoomFor(name);
    return create(name, by);
  }

  void setPaused(Queue queue, boolean paused) {
    queue.dispatcher.setPaused(paused);
    if (queue.storesMessages() && paused) {
      core.store.put(PAUSED_KEY + queue.name.name(), new byte[0]);
    } else if (queue.storesMessages()) {
      core.store.delete(PAUSED_KEY + queue.name.name());
    }
  }

  void add(Destination destination, Client client) throws Refusal {
    ConnectionDetails by = client.details();
    for (Destination name : destination.parts()) {
      if (!places.containsKey(name) && !AdvisoryNames.isAdvisory(name)) {
        checkNew(name, client);
        if (name.isTemporary()) {
          temporaries.computeIfAbsent(by.connectionId(), id -> new LinkedHashSet<>()).add(name);
        }
        create(name, by);
      }
    }
  }

  void remove(Destination destination, Client client) throws Refusal {
    client.access.check(Grants.Right.ADMIN, destination);
    ConnectionDetails by = client.details();
    List<Place> doomed = matching(destination);
    for (Place place : doomed) {
      if (place.name.isTemporary()) {
        checkOwner(place.name, by);
      }
      if (place.isInUse()) {
        throw new Refusal(
            Refusal.Kind.IN_USE, "Destination still has an active subscription: " + place.name);
      }
    }
    for (Place place : doomed) {
      temporaries.getOrDefault(by.connectionId(), new HashSet<>()).remove(place.name);
      destroy(place, by);
    }
  }

  void removeTemporariesOf(ConnectionDetails owner) {
    for (Destination name :
        requireNonNullElse(temporaries.remove(owner.connectionId()), Set.<Destination>of())) {
      destroy(requireNonNull(places.get(name)), owner);
    }
  }

  /** Creates what a consumer names outright, and checks that it may consume there. */
  void prepareFor(List<Destination> names, Client consumer) throws Refusal {
    wildcards.checkRoomForConsumer(names);
    for (Destination name : names) {
      if (name.isTemporary()) {
        obtain(name, consumer);
        checkOwner(name, consumer.details());
      } else if (!new DestinationPattern(name).hasWildcard()
          || core.virtualDestinations.isConsumerQueue(name)) {
        obtain(name, consumer);
      }
    }
  }

  void register(Interest interest, List<Destination> names) {
    names.stream()
        .flatMap(name -> matching(name).stream())
        .distinct()
        .filter(place -> names.contains(place.name) || !collectsByWildcard(place))
        .forEach(interest::join);
    wildcards.register(interest, names);
  }

  /** It joins nothing new from now on. */
  void unregister(Interest interest) {
    wildcards.unregister(interest);
  }

  Policy policyOf(Destination name) {
    Place place = places.get(name);
    return place != null ? place.policy : core.policies.of(name);
  }

  void onPoliciesChanged() {
    places.values().forEach(place -> place.policy = core.policies.of(place.name));
  }

  List<Place> all() {
    return List.copyOf(places.values());
  }

  /** The action must not create or remove a destination. */
  void forEachDispatcher(java.util.function.Consumer<Dispatcher> action) {
    for (Place place : places.values()) {
      if (place instanceof Queue queue) {
        action.accept(queue.dispatcher);
      }
    }
  }

  /** A copy, since work on one queue can create another. */
  Stream<Dispatcher> dispatchers() {
    return List.copyOf(places.values()).stream()
        .filter(Queue.class::isInstance)
        .map(place -> ((Queue) place).dispatcher);
  }

  List<Place> matching(Destination destination) {
    List<Destination> names = destination.parts();
    return Stream.concat(
            names.stream().map(places::get).filter(Objects::nonNull), wildcards.matching(names))
        .distinct()
        .toList();
  }

  /** Such a queue is for those who name it exactly. A wider wildcard has a queue of its own. */
  private boolean collectsByWildcard(Place place) {
    return new DestinationPattern(place.name).hasWildcard()
        && core.virtualDestinations.isConsumerQueue(place.name);
  }

  private void checkNew(Destination name, Client by) throws Refusal {
    by.access.check(Grants.Right.ADMIN, name);
    checkRoomFor(name);
  }

  private void checkRoomFor(Destination name) throws Refusal {
    if (name.name().isEmpty() || name.name().length() > LONGEST_NAME) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION,
          "A destination's name must have 1 to %d characters".formatted(LONGEST_NAME));
    }
    Names.checkStorable(name.name());
    quota.check();
    wildcards.checkRoomForQueue(name);
  }

  private void checkOwner(Destination name, ConnectionDetails client) throws Refusal {
    if (!temporaries.getOrDefault(client.connectionId(), Set.of()).contains(name)) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION, name + " belongs to the connection that created it");
    }
  }

  private Place create(Destination name, @Nullable ConnectionDetails by) {
    Place place;
    if (name.isTopic()) {
      place = new Topic(name, policyOf(name));
    } else if (name.isTemporary()) {
      place = new Queue(core, name, policyOf(name), core.store.transientBacklog());
    } else {
      long id = core.newBacklogId();
      core.store.put(QUEUE_KEY + name.name(), new ByteWriter().number(id).toBytes());
      changedBatch = core.store.openBatch();
      place = new Queue(core, name, policyOf(name), core.store.backlog(id));
    }
    install(place);
    core.events.accept(
        new Event.OfDestination(EventType.DESTINATION_CREATED, name, by, core.links.pathOf(name)));
    return place;
  }

  private void install(Place place) {
    places.put(place.name, place);
    count(place.name, 1);
    core.virtualDestinations.onChanged(place.name);
    for (Interest interest : wildcards.onCreated(place)) {
      if (!collectsByWildcard(place)) {
        interest.join(place);
      }
    }
  }

  private void count(Destination name, int change) {
    quota.add((long) change * Weights.ofPlace(name));
    queues.add(name.isQueue() ? change : 0);
  }

  void destroy(Place place, @Nullable ConnectionDetails by) {
    places.remove(place.name);
    wildcards.onRemoved(place);
    count(place.name, -1);
    place.removed = true;
    core.virtualDestinations.onChanged(place.name);
    core.sendOnce.onRemoved(place.name);
    if (place instanceof Queue queue) {
      if (queue.storesMessages()) {
        core.store.delete(QUEUE_KEY + place.name.name());
        core.store.delete(PAUSED_KEY + place.name.name());
        changedBatch = core.store.openBatch();
      }
      queue.dispatcher.destroy();
    }
    core.events.accept(
        new Event.OfDestination(
            EventType.DESTINATION_REMOVED, place.name, by, core.links.pathOf(place.name)));
  }
}
