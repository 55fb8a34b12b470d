package io.heraldmq.protocols;

import io.heraldmq.engine.config.Identity;
import java.util.Optional;
import java.util.Set;
import javax.security.auth.login.LoginException;

/** Decides who a client is. Several threads use one at once. */
public interface Authenticator {
  /** May block. The exception's message is for the log, and never reaches the client. */
  Identity authenticate(Credentials credentials) throws LoginException;

  /** Empty unless this authenticator itself lists the user. Never blocks. */
  Optional<Set<String>> groupsOf(String userName);
}
