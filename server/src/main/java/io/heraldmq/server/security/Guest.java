package io.heraldmq.server.security;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.protocols.Credentials;
import java.util.Optional;
import java.util.Set;

/**
 * Takes anyone for the same user, whatever name they claim.
 *
 * @param onlyWithoutPassword leaves a client that gives a password to the other login modules
 */
public record Guest(String name, String group, boolean onlyWithoutPassword)
    implements Authenticator {
  boolean standsAside(Credentials credentials) {
    return onlyWithoutPassword && credentials.password() != null;
  }

  @Override
  public Identity authenticate(Credentials credentials) {
    return new Identity(name, Set.of(group));
  }

  @Override
  public Optional<Set<String>> groupsOf(String userName) {
    return userName.equals(name) ? Optional.of(Set.of(group)) : Optional.empty();
  }
}
