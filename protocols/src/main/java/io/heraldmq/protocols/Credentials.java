package io.heraldmq.protocols;

import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client offers as proof of who it is.
 *
 * @param certificates the chain that TLS has verified, the client's own first; may be empty
 */
public record Credentials(
    @Nullable String userName,
    @Nullable String password,
    boolean overTls,
    List<X509Certificate> certificates) {
  /** Leaves out the password. */
  @Override
  public String toString() {
    return "Credentials[userName=" + userName + "]";
  }
}
