package io.heraldmq.server.security;

import javax.security.auth.login.FailedLoginException;

/** A refusal in Herald's own words, which are known to be safe to log. */
final class LoginRefused extends FailedLoginException {
  private static final long serialVersionUID = 1;

  LoginRefused(String reason) {
    super(reason);
  }
}
