package io.heraldmq.conformance.security;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Principal;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.FailedLoginException;
import javax.security.auth.login.LoginException;
import javax.security.auth.spi.LoginModule;

/**
 * A site's own JAAS module. It accepts the password in its {@code token} option, and holds the user
 * {@code slow} for as long as the file in its {@code brake} option exists.
 */
public final class TokenLoginModule implements LoginModule {
  public record Role(String name) implements Principal {
    @Override
    public String getName() {
      return name;
    }
  }

  private Subject subject;
  private CallbackHandler handler;
  private Map<String, ?> options;
  private boolean accepted;

  @Override
  public void initialize(
      Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {
    this.subject = subject;
    this.handler = handler;
    this.options = options;
  }

  @Override
  public boolean login() throws LoginException {
    var name = new NameCallback("name");
    var password = new PasswordCallback("password", false);
    try {
      handler.handle(new Callback[] {name, password});
      if ("slow".equals(name.getName())) {
        waitOn(Path.of((String) options.get("brake")));
      }
    } catch (IOException | UnsupportedCallbackException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
    String given = password.getPassword() == null ? "" : new String(password.getPassword());
    if (!given.equals(options.get("token"))) {
      throw new FailedLoginException("careless module rejects " + given);
    }
    accepted = true;
    return true;
  }

  @Override
  public boolean commit() {
    return accepted && subject.getPrincipals().add(new Role("partners"));
  }

  @Override
  public boolean abort() {
    return accepted;
  }

  @Override
  public boolean logout() {
    return accepted;
  }

  private static void waitOn(Path brake) throws IOException, InterruptedException {
    Files.createFile(brake);
    for (int turn = 0; turn < 2_000 && Files.exists(brake); turn++) {
      Thread.sleep(20);
    }
  }
}
