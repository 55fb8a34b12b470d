package io.heraldmq.engine;

import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.Message;
import io.heraldmq.store.Body;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Accepts and sends wills. One that was accepted is sent even if there is no space by then, since
 * nobody is there to wait or to be told. Once too many have been, it is new ones that are refused.
 */
final class Wills {
  private final Core core;
  private final Quota excessBytes;

  /** The latest that found no space. When it would find some, the excess is over. */
  private @Nullable Message lastForced;

  Wills(Core core) {
    this.core = core;
    excessBytes = core.quotas.ofBytes("wills past a full destination's limit", 16);
  }

  Will accept(Will will, Client client) throws Refusal {
    List<Leg> legs = core.router.legsOf(will.message().destination(), client);
    if (excessBytes.isSpent() && !fits(will.message(), legs)) {
      throw new Refusal(
          Refusal.Kind.NO_SPACE, "There is no space for a will to " + will.message().destination());
    }
    return new Will(
        Intake.stamp(core, will.message(), client.access.identity(), null), will.delayMillis());
  }

  void send(Message will, Session session) {
    var sender =
        new ConnectionDetails(
            will.id().producer().connectionId(), session.clientId, session.owner, "", false);
    List<Leg> legs =
        core.virtualDestinations.legsFrom(core.destinations.obtainForBroker(will.destination()));
    if (!fits(will, legs)) {
      excessBytes.add(will.footprintBytes());
      lastForced = will;
    }
    core.router.publish(core.router.route(new Body(will), legs), 0, sender);
  }

  void onTick() {
    if (lastForced != null) {
      Place place = core.destinations.find(lastForced.destination());
      if (place == null || fits(lastForced, core.virtualDestinations.legsFrom(place))) {
        lastForced = null;
        excessBytes.set(0);
      }
    }
  }

  private boolean fits(Message will, List<Leg> legs) {
    try {
      core.retained.checkRoom(will);
    } catch (Refusal full) {
      return false;
    }
    return legs.stream()
        .allMatch(leg -> core.flowControl.shortageAt(leg.place(), will.persistent(), 0) == null);
  }
}
