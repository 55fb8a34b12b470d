package io.heraldmq.protocols.web;

import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.message.Destination;
import io.heraldmq.protocols.Gateway;
import io.heraldmq.protocols.http.Request;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Keeps sessions between requests, and ends those that are abandoned. Engine thread only. */
final class Sessions {
  private static final int MOST_SESSIONS = 2_000;
  private static final long IDLE_MILLIS = 120_000;
  private static final long HOLD_MILLIS = 1_000;

  /**
   * Users cannot reach each other's sessions, whatever names they choose.
   *
   * @param destination null for Ajax, where one session has many
   */
  record Key(Identity user, String name, @Nullable Destination destination) {}

  private final Gateway gateway;
  private final Executor workers;
  private final Map<Key, Session> sessions = new HashMap<>();

  /** Those whose client has not come back once, oldest first. Most are of tools without cookies. */
  private final Set<Key> unvisited = new LinkedHashSet<>();

  Sessions(Gateway gateway, Executor workers) {
    this.gateway = gateway;
    this.workers = workers;
  }

  @Nullable Session find(Key key) {
    unvisited.remove(key);
    Session session = sessions.get(key);
    return session == null || session.isOver() ? null : session;
  }

  Session findOrOpen(Key key, Request request, int batchSize) throws Refusal {
    Session session = find(key);
    if (session == null) {
      if (sessions.size() >= MOST_SESSIONS && !sessions.containsKey(key)) {
        makeRoom();
      }
      session = new Session(gateway, request, workers, batchSize);
      sessions.put(key, session);
      unvisited.add(key);
    }
    return session;
  }

  /** Ends a session once its polls are answered. */
  void close(Key key) {
    unvisited.remove(key);
    Session session = sessions.remove(key);
    if (session != null) {
      session.closeWhenDone();
    }
  }

  void sweep() {
    for (var entry : Map.copyOf(sessions).entrySet()) {
      Session session = entry.getValue();
      if (session.isOver() || (!session.isBusy() && session.idleMillis() > IDLE_MILLIS)) {
        close(entry.getKey());
      } else if (session.idleMillis() > HOLD_MILLIS) {
        session.giveBack();
      }
    }
  }

  private void makeRoom() throws Refusal {
    for (Key key : unvisited) {
      Session session = sessions.get(key);
      if (session != null && !session.isBusy()) {
        close(key);
        return;
      }
    }
    throw new Refusal(
        Refusal.Kind.NO_SPACE, "The broker has its " + MOST_SESSIONS + " HTTP sessions");
  }
}
