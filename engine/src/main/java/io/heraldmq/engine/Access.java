package io.heraldmq.engine;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.advisory.AdvisoryNames;
import io.heraldmq.engine.config.Grants;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.message.Destination;
import java.util.HashSet;
import java.util.Set;

/** Checks one connection's requests against the grants in force. */
final class Access {
  private static final int MOST_REMEMBERED = 256;

  private final Core core;
  private final Identity identity;

  /** Spares each send a walk through the grants. */
  private final Set<Destination> writable = new HashSet<>();

  Access(Core core, Identity identity) {
    this.core = core;
    this.identity = identity;
  }

  Identity identity() {
    return identity;
  }

  /** Whether it has the right on every part of the destination. */
  boolean allows(Grants.Right right, Destination destination) {
    Grants grants = core.grants;
    return grants == null
        || Identity.isBroker(identity)
        || destination.parts().stream().allMatch(part -> allows(grants, right, part));
  }

  void check(Grants.Right right, Destination destination) throws Refusal {
    if (!allows(right, destination)) {
      String verb =
          switch (right) {
            case READ -> "read from";
            case WRITE -> "write to";
            case ADMIN -> "create or remove";
          };
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "User %s is not authorized to %s: %s"
              .formatted(requireNonNullElse(identity.name(), "(none)"), verb, destination));
    }
  }

  void checkWrite(Destination destination) throws Refusal {
    if (core.grants != null && !writable.contains(destination)) {
      check(Grants.Right.WRITE, destination);
      if (writable.size() >= MOST_REMEMBERED) {
        writable.clear();
      }
      writable.add(destination);
    }
  }

  void onGrantsChanged() {
    writable.clear();
  }

  private boolean allows(Grants grants, Grants.Right right, Destination part) {
    if (!AdvisoryNames.isAdvisory(part)) {
      return grants.allow(identity, right, part);
    }
    return AdvisoryNames.tellsOfTemporaries(part)
        || grants.allow(identity, right, AdvisoryNames.meaningOf(part));
  }
}
