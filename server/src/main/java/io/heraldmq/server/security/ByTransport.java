package io.heraldmq.server.security;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.protocols.Credentials;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;

/** Has one authenticator for the clients of TLS connectors, and another for the rest. */
public record ByTransport(Authenticator plain, Authenticator overTls) implements Authenticator {
  @Override
  public Identity authenticate(Credentials credentials) throws LoginException {
    return (credentials.overTls() ? overTls : plain).authenticate(credentials);
  }

  @Override
  public Optional<Set<String>> groupsOf(String userName) {
    return Stream.of(plain, overTls)
        .flatMap(authenticator -> authenticator.groupsOf(userName).stream())
        .reduce(Jaas::union);
  }
}
