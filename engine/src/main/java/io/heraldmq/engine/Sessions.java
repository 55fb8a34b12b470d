package io.heraldmq.engine;

import static java.util.Objects.requireNonNull;

import io.heraldmq.engine.config.Grants;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Every {@link Session}: who may have it, when its will is sent, and when it ends. */
final class Sessions {

  private static final int MOST_AT_ONCE = 256;

  final Quota heapBytes;

  private final Core core;
  private final Wills wills;
  private final Map<String, Session> byClientId = new HashMap<>();
  private final Map<String, Integer> sharedClaimCounts = new HashMap<>();
  private final TreeSet<Session> timetable =
      new TreeSet<>(
          Comparator.<Session>comparingLong(session -> session.dueMillis)
              .thenComparing(session -> session.clientId));

  Sessions(Core core) {
    this.core = core;
    heapBytes = core.quotas.ofBytes("sessions and wills", 8);
    wills = new Wills(core);
  }

  void restore() {
    core.readCatalog(Session.KEY, (clientId, in) -> create(clientId).restore(in));
    core.readCatalog(
        Session.NOTE_KEY, (key, in) -> requireNonNull(byClientId.get(in.text())).restoreNote(in));
    byClientId.values().forEach(this::leave);
  }

  Session open(Client client, boolean fresh, long expiryMillis, @Nullable Will will)
      throws Refusal {
    String clientId = client.details().clientId();
    Will checked = will == null ? null : wills.accept(will, client);
    Session session = byClientId.get(clientId);
    if (session != null) {
      settle(session, core.clock.epochMillis());
      session = byClientId.get(clientId);
    }
    if (session != null) {
      checkOwner(session, client);
    }
    // A full heap must not keep out those who come back to drain their subscriptions.
    boolean returns = session != null && !heapBytes.isSpentTwiceOver();
    if (!returns && (will != null || (session == null && expiryMillis > 0))) {
      heapBytes.check();
    }
    if (session != null && fresh) {
      settle(session, Session.NEVER);
      session = null;
    }
    session = session == null ? create(clientId) : session;
    timetable.remove(session);
    session.attach(client, expiryMillis, checked);
    return session;
  }

  /** Its will waits for a later turn, since a client can end in the middle of other work. */
  void onClientEnded(Client client) {
    Session session = byClientId.get(client.details().clientId());
    if (session == null || !session.isHeldBy(client)) {
      return;
    }
    Will will = session.will;
    if (will != null && !client.access.allows(Grants.Right.WRITE, will.message().destination())) {
      session.dropWill();
    }
    leave(session);
    core.turns.later(this::onTick);
  }

  void onTick() {
    wills.onTick();
    if (timetable.isEmpty()) {
      return;
    }
    long nowMillis = core.clock.epochMillis();
    for (int left = MOST_AT_ONCE;
        left > 0 && !timetable.isEmpty() && timetable.first().dueMillis <= nowMillis;
        left--) {
      settle(timetable.first(), nowMillis);
    }
  }

  /** No protocol's client may reach a subscription that another user's session claims. */
  void checkAccess(Client client, SubscriptionName name) throws Refusal {
    Session session = byClientId.get(name.clientId());
    if (session != null && session.notes().containsKey(name.name())) {
      checkOwner(session, client);
    }
  }

  void claimShared(String name) {
    sharedClaimCounts.merge(name, 1, Integer::sum);
  }

  void release(Session session, String name, Session.Claim claim) {
    if (claim == Session.Claim.SUBSCRIPTION) {
      core.subscriptions.removeIfIdle(new SubscriptionName(session.clientId, name));
    } else if (claim == Session.Claim.SHARED_SUBSCRIPTION
        && sharedClaimCounts.merge(name, -1, Integer::sum) == 0) {
      sharedClaimCounts.remove(name);
      core.subscriptions.removeIfIdle(new SubscriptionName("", name));
    }
  }

  private Session create(String clientId) {
    var session = new Session(core, clientId);
    byClientId.put(clientId, session);
    return session;
  }

  private static void checkOwner(Session session, Client client) throws Refusal {
    String user = client.access.identity().name();
    if (user != null && session.owner != null && !user.equals(session.owner)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "The session of client %s belongs to another user".formatted(session.clientId));
    }
  }

  private void leave(Session session) {
    session.detach();
    book(session);
  }

  private void book(Session session) {
    session.dueMillis = Math.min(session.willMillis(), session.endMillis());
    if (session.dueMillis != Session.NEVER) {
      timetable.add(session);
    }
  }

  /** Does what is due by this time for a session that has no connection. */
  private void settle(Session session, long byMillis) {
    timetable.remove(session);
    Will will = session.will;
    boolean willIsDue = session.willMillis() <= byMillis;
    if (session.endMillis() <= byMillis) {
      byClientId.remove(session.clientId);
      session.erase();
    } else {
      if (willIsDue) {
        session.dropWill();
      }
      book(session);
    }
    if (will != null && willIsDue) {
      wills.send(will.messageAt(core.clock.epochMillis()), session);
    }
  }
}
