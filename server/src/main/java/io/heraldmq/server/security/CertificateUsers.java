package io.heraldmq.server.security;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.protocols.Credentials;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.security.auth.login.LoginException;
import javax.security.auth.x500.X500Principal;

/** A list of users, each known by the subject of a certificate that TLS has verified. */
public final class CertificateUsers implements Authenticator {
  private final Map<String, String> usersBySubject = new HashMap<>();
  private final Map<String, Pattern> patternsByUser = new TreeMap<>();
  private final Map<String, Set<String>> groupsByUser = new HashMap<>();

  /**
   * @param subjects for each user a distinguished name, or a regular expression between slashes
   * @throws IllegalArgumentException if one is neither, or belongs to two users
   */
  public CertificateUsers(Map<String, String> subjects, Function<String, Set<String>> groups) {
    subjects.forEach(
        (user, subject) -> {
          add(user, subject.strip());
          groupsByUser.put(user, groups.apply(user));
        });
  }

  @Override
  public Identity authenticate(Credentials credentials) throws LoginException {
    if (credentials.certificates().isEmpty()) {
      throw new LoginRefused("it showed no certificate");
    }
    String subject = credentials.certificates().get(0).getSubjectX500Principal().toString();
    String user =
        Optional.ofNullable(usersBySubject.get(subject))
            .or(() -> firstMatch(subject))
            .orElseThrow(() -> new LoginRefused("no user has the certificate " + subject));
    return new Identity(user, groupsOf(user).orElseThrow());
  }

  @Override
  public Optional<Set<String>> groupsOf(String userName) {
    return Optional.ofNullable(groupsByUser.get(userName));
  }

  private Optional<String> firstMatch(String subject) {
    return patternsByUser.entrySet().stream()
        .filter(entry -> entry.getValue().matcher(subject).matches())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private void add(String user, String subject) {
    String other = null;
    try {
      if (subject.length() > 2 && subject.startsWith("/") && subject.endsWith("/")) {
        patternsByUser.put(user, Pattern.compile(subject.substring(1, subject.length() - 1)));
      } else {
        // Not X500Principal.equals, to which CN=Admin and CN=admin are the same.
        other = usersBySubject.put(new X500Principal(subject).toString(), user);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          user + " has neither a name such as CN=shop, O=Example nor a valid /expression/", e);
    }
    if (subject.isEmpty()) {
      throw new IllegalArgumentException(user + " has no certificate name");
    } else if (other != null) {
      throw new IllegalArgumentException(user + " and " + other + " have the same certificate");
    }
  }
}
