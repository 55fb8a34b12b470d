package io.heraldmq.server.security;

import io.heraldmq.protocols.Credentials;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;

/** Answers the login modules' questions about one client. */
final class Questions implements CallbackHandler {
  private final Credentials credentials;
  private boolean nameAsked;

  Questions(Credentials credentials) {
    this.credentials = credentials;
  }

  Credentials credentials() {
    return credentials;
  }

  /** A name that no module asked for has not been checked. */
  Optional<String> nameIfAsked() {
    return Optional.ofNullable(nameAsked ? credentials.userName() : null);
  }

  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback question) {
        nameAsked = true;
        question.setName(credentials.userName());
      } else if (callback instanceof PasswordCallback question) {
        String password = credentials.password();
        question.setPassword(password == null ? null : password.toCharArray());
      } else {
        giveCertificates(callback);
      }
    }
  }

  /** JAAS has no callback for these. This fits Classic's CertificateCallback, or any like it. */
  private void giveCertificates(Callback callback) throws UnsupportedCallbackException {
    Object chain =
        credentials.certificates().isEmpty()
            ? null
            : credentials.certificates().toArray(X509Certificate[]::new);
    try {
      callback
          .getClass()
          .getMethod("setCertificates", X509Certificate[].class)
          .invoke(callback, chain);
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedCallbackException(callback, callback.getClass().getName());
    }
  }
}
