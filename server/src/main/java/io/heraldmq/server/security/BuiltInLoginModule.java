package io.heraldmq.server.security;

import static java.util.Objects.requireNonNull;

import io.heraldmq.protocols.Authenticator;
import io.heraldmq.protocols.Credentials;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.LoginException;
import javax.security.auth.spi.LoginModule;

/** Lets one of Herald's authenticators take its place among other JAAS modules. */
@SuppressWarnings("NullAway.Init") // JAAS calls initialize first.
public final class BuiltInLoginModule implements LoginModule {
  private static final String OPTION = "authenticator";

  private Subject subject;
  private Credentials credentials;
  private Authenticator authenticator;
  private List<Principal> proven = List.of();

  public static AppConfigurationEntry entry(
      Authenticator authenticator, LoginModuleControlFlag flag) {
    return new AppConfigurationEntry(
        BuiltInLoginModule.class.getName(), flag, Map.of(OPTION, authenticator));
  }

  static Optional<Authenticator> inside(AppConfigurationEntry entry) {
    return entry.getOptions().get(OPTION) instanceof Authenticator found
        ? Optional.of(found)
        : Optional.empty();
  }

  @Override
  public void initialize(
      Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {
    this.subject = subject;
    credentials = ((Questions) handler).credentials();
    authenticator = (Authenticator) requireNonNull(options.get(OPTION));
  }

  @Override
  public boolean login() throws LoginException {
    if (authenticator instanceof Guest guest && guest.standsAside(credentials)) {
      return false;
    }
    proven = Principals.of(authenticator.authenticate(credentials));
    return true;
  }

  @Override
  public boolean commit() {
    subject.getPrincipals().addAll(proven);
    return !proven.isEmpty();
  }

  @Override
  public boolean abort() {
    return logout();
  }

  @Override
  public boolean logout() {
    subject.getPrincipals().removeAll(proven);
    return !proven.isEmpty();
  }
}
