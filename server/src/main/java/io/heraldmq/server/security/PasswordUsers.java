package io.heraldmq.server.security;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.protocols.Credentials;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/** A list of users with their passwords. */
public final class PasswordUsers implements Authenticator {
  public record User(Password password, Set<String> groups) {}

  private final Map<String, User> users;
  private final @Nullable Identity anonymous;
  private final Optional<PasswordHash> decoy;

  /**
   * @param anonymous who a client is that gives neither name nor password; null refuses it
   */
  public PasswordUsers(Map<String, User> users, @Nullable Identity anonymous) {
    this.users = Map.copyOf(users);
    this.anonymous = anonymous;
    decoy =
        users.values().stream()
            .map(user -> user.password().hash())
            .filter(Objects::nonNull)
            .findAny();
  }

  @Override
  public Identity authenticate(Credentials credentials) throws LoginException {
    String name = credentials.userName();
    String password = credentials.password();
    if (name == null && password == null && anonymous != null) {
      return anonymous;
    }
    if (name == null || password == null || password.isEmpty()) {
      throw new LoginRefused("it takes a user name and a password");
    }
    User user = users.get(name);
    if (user != null && user.password().matches(password)) {
      return new Identity(name, user.groups());
    }
    if (user == null || user.password().hash() == null) {
      // Every refusal takes as long as a hash does, so that its speed gives away no names.
      decoy.ifPresent(hash -> hash.matches(password));
    }
    throw new LoginRefused(user == null ? "no such user" : "wrong password");
  }

  @Override
  public Optional<Set<String>> groupsOf(String userName) {
    return Optional.ofNullable(users.get(userName))
        .map(User::groups)
        .or(
            () ->
                Optional.ofNullable(anonymous)
                    .filter(identity -> userName.equals(identity.name()))
                    .map(Identity::groups));
  }
}
