package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.message.MalformedPropertiesException;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.message.ProducerDetails;
import io.heraldmq.message.ProducerId;
import io.heraldmq.message.TransactionId;
import io.heraldmq.store.Body;
import io.heraldmq.store.SentNumbers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes one client's messages in. A send that finds no space waits here, and holds up only its own
 * producer: the connection goes on being read, so its acknowledgements can make the space.
 */
final class Sends {
  // Past this, a client that ignores its waiting sends is paused or refused.
  private static final long MOST_PARKED_BYTES = 4 << 20;

  private record Send(
      ProducerDetails producer,
      Message message,
      @Nullable TransactionId transaction,
      Receipt receipt) {}

  private record Parked(Send send, long sinceMillis) {}

  private record Follower(Predicate<Send> awaits, Runnable action) {}

  private final Core core;
  private final Client client;
  private final Peer peer;
  private final Map<ProducerId, ArrayDeque<Parked>> parked = new LinkedHashMap<>();
  private final List<Follower> followers = new ArrayList<>();
  private long parkedBytes;
  private boolean paused;

  Sends(Core core, Client client, Peer peer) {
    this.core = core;
    this.client = client;
    this.peer = peer;
  }

  void send(
      ProducerDetails producer,
      Message message,
      @Nullable TransactionId transaction,
      Receipt receipt) {
    var send = new Send(producer, message, transaction, receipt);
    boolean behindOthers = !parked.isEmpty() && parked.containsKey(producer.id());
    boolean mayWait =
        core.config.sendFailAfterMillis() > 0
            && (parkedBytes < MOST_PARKED_BYTES || !client.isConsuming());
    if (behindOthers && !mayWait) {
      var refusal =
          new Refusal(
              Refusal.Kind.NO_SPACE, "Too many of this connection's sends are waiting for space");
      client.perform(receipt, () -> refuse(send, refusal));
    } else if (behindOthers || !tryToFinish(send, mayWait)) {
      parked
          .computeIfAbsent(producer.id(), id -> new ArrayDeque<>())
          .add(new Parked(send, core.clock.steadyMillis()));
      parkedBytes += message.footprintBytes();
      core.flowControl.watch(this);
    }
    if (mustPause()) {
      setPaused(true);
      core.flowControl.watch(this);
    }
  }

  /** Runs the action once no send of this transaction is waiting. */
  void afterThoseIn(TransactionId transaction, Runnable action) {
    follow(new Follower(send -> transaction.equals(send.transaction()), action));
  }

  void afterAll(Runnable action) {
    follow(new Follower(send -> true, action));
  }

  /** Returns whether there is still something to retry later. */
  boolean retry() {
    long nowMillis = core.clock.steadyMillis();
    for (ArrayDeque<Parked> line : parked.values()) {
      while (!line.isEmpty()
          && tryToFinish(
              line.peek().send(),
              nowMillis - line.peek().sinceMillis() < core.config.sendFailAfterMillis())) {
        parkedBytes -= line.remove().send().message().footprintBytes();
      }
    }
    parked.values().removeIf(ArrayDeque::isEmpty);
    List<Follower> waiting = List.copyOf(followers);
    followers.clear();
    waiting.forEach(this::follow);
    setPaused(mustPause());
    return paused || !parked.isEmpty();
  }

  /** The client is gone, and was never told that these had arrived. */
  void abandon() {
    parked.values().stream()
        .flatMap(ArrayDeque::stream)
        .forEach(
            waiting ->
                core.transactions.fail(
                    waiting.send().transaction(),
                    "a connection ended while its send waited for space"));
    parked.clear();
    followers.clear();
    parkedBytes = 0;
  }

  private void follow(Follower follower) {
    if (!parked.isEmpty()
        && parked.values().stream()
            .flatMap(ArrayDeque::stream)
            .map(Parked::send)
            .anyMatch(follower.awaits())) {
      followers.add(follower);
    } else {
      follower.action().run();
    }
  }

  private boolean mustPause() {
    return core.store.isBehind() || (parkedBytes >= MOST_PARKED_BYTES && !client.isConsuming());
  }

  private void setPaused(boolean pause) {
    if (paused != pause) {
      paused = pause;
      peer.setReading(!pause);
    }
  }

  /** False if it has to wait. */
  private boolean tryToFinish(Send send, boolean mayWait) {
    Message message = send.message();
    try {
      Transaction transaction =
          send.transaction() == null ? null : core.transactions.find(send.transaction(), client);
      SentNumbers sent = core.store.ledger().of(message.id().producer());
      // A message that is passed on keeps its first producer's ID, and may rightly come again.
      boolean original = message.id().producer().equals(send.producer().id());
      if (original
          && (sent.contains(message.id().sequence())
              || (transaction != null && transaction.hasSent(message.id())))) {
        // The first copy may still be on its way to disk.
        client.perform(send.receipt(), client::awaitEverything);
        return true;
      }
      List<Place> places = core.router.placesOf(message.destination(), client.details());
      Refusal full = core.flowControl.check(places, message, client.details(), send.producer());
      if (full != null && mayWait) {
        return false;
      } else if (full != null) {
        throw full;
      }
      client.perform(
          send.receipt(), () -> accept(send, places, transaction, original ? sent : null));
    } catch (Refusal refusal) {
      client.perform(send.receipt(), () -> refuse(send, refusal));
    }
    return true;
  }

  private void accept(
      Send send, List<Place> places, @Nullable Transaction transaction, @Nullable SentNumbers sent)
      throws Refusal {
    Message message = stamp(send);
    if (transaction != null) {
      transaction.send(message, places, sent != null);
      return;
    }
    long changesBefore = core.changeCount();
    core.router.publish(core.router.route(new Body(message), places), 0);
    if (sent != null) {
      sent.add(message.id().sequence());
      if (core.changeCount() != changesBefore) {
        core.store.ledger().save(sent);
      }
    }
  }

  private Message stamp(Send send) throws Refusal {
    try {
      MessageProperties.validate(send.message().properties());
    } catch (MalformedPropertiesException e) {
      throw failTransaction(
          send,
          new Refusal(
              Refusal.Kind.INVALID_MESSAGE,
              "The message's properties cannot be read: " + e.getMessage()));
    }
    Message.Builder stamped = send.message().toBuilder().brokerInTime(core.clock.epochMillis());
    if (send.transaction() != null) {
      stamped.originalTransactionId(send.transaction());
    }
    return stamped.build();
  }

  private void refuse(Send send, Refusal refusal) throws Refusal {
    throw failTransaction(send, refusal);
  }

  /** An application that is not waiting for the outcome would otherwise commit without the send. */
  private Refusal failTransaction(Send send, Refusal refusal) {
    if (send.receipt().wish() != Receipt.Wish.REPLY) {
      core.transactions.fail(send.transaction(), requireNonNull(refusal.getMessage()));
    }
    return refusal;
  }
}
