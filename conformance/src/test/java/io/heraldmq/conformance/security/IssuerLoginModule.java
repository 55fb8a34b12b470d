package io.heraldmq.conformance.security;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.spi.LoginModule;

/** A site's own JAAS module, which accepts the certificates of the issuer in its option. */
public final class IssuerLoginModule implements LoginModule {
  public static final class ChainCallback implements Callback {
    private X509Certificate[] chain;

    public void setCertificates(X509Certificate[] certificates) {
      chain = certificates;
    }
  }

  private CallbackHandler handler;
  private Object issuer;
  private boolean accepted;

  @Override
  public void initialize(
      Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {
    this.handler = handler;
    issuer = options.get("issuer");
  }

  @Override
  public boolean login() {
    var question = new ChainCallback();
    try {
      handler.handle(new Callback[] {question});
    } catch (IOException | UnsupportedCallbackException e) {
      throw new IllegalStateException(e);
    }
    accepted = question.chain[0].getIssuerX500Principal().getName().equals(issuer);
    return accepted;
  }

  @Override
  public boolean commit() {
    return accepted;
  }

  @Override
  public boolean abort() {
    return accepted;
  }

  @Override
  public boolean logout() {
    return accepted;
  }
}
