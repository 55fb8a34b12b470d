package io.heraldmq.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One user's password, as a config file gives it: plain, or hashed. */
public final class Password {
  private final byte[] salt = UUID.randomUUID().toString().getBytes(UTF_8);
  private final @Nullable PasswordHash hash;

  /**
   * A quick digest of the right password, once that is known. Comparing digests takes the same time
   * whatever was typed, and spares every later login the slow hash.
   */
  private volatile byte @Nullable [] known;

  /**
   * @throws IllegalArgumentException with a message that does not quote the text
   */
  public Password(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("must not be empty");
    }
    hash = text.startsWith(PasswordHash.PREFIX) ? PasswordHash.parse(text) : null;
    known = hash == null ? digest(text) : null;
  }

  @Nullable PasswordHash hash() {
    return hash;
  }

  boolean matches(String attempt) {
    byte[] digest = digest(attempt);
    if (MessageDigest.isEqual(digest, known)) {
      return true;
    }
    boolean right = hash != null && hash.matches(attempt);
    if (right) {
      known = digest;
    }
    return right;
  }

  private byte[] digest(String text) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      sha.update(salt);
      return sha.digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java has no SHA-256", e);
    }
  }
}
