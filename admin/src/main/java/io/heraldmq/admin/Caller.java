package io.heraldmq.admin;

import io.heraldmq.engine.Operator;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.http.Request;

/** Who asks, and from where. */
public record Caller(Identity identity, String address) {
  /** The group that ActiveMQ's stock configuration asks for before any change. */
  public static final String ADMINS = "admins";

  public static Caller of(Request request) {
    return new Caller(request.identity(), request.peer());
  }

  /** Everyone is, on a broker without users. */
  public boolean isAdmin() {
    return identity.equals(Identity.UNCHECKED) || identity.groups().contains(ADMINS);
  }

  /** The only way to an {@link Operator}, so that no change can miss the check. */
  Operator asOperator() {
    checkAdmin();
    return new Operator(identity.name(), address);
  }

  public void checkAdmin() {
    if (!isAdmin()) {
      throw new AdminException(
          AdminException.Kind.FORBIDDEN,
          "Changes need a user in the group %s, which %s is not"
              .formatted(ADMINS, identity.name()));
    }
  }
}
