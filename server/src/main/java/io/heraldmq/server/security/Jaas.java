package io.heraldmq.server.security;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.protocols.Credentials;
import java.security.Principal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/** Runs the modules of one {@code login.config} entry. The JVM's own JAAS setup plays no part. */
public final class Jaas implements Authenticator {
  /** What the modules get to see. */
  public enum Proof {
    PASSWORD,
    CERTIFICATE
  }

  private final Proof proof;
  private final List<AppConfigurationEntry> modules;
  private final Configuration configuration =
      new Configuration() {
        @Override
        public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
          return modules.toArray(AppConfigurationEntry[]::new);
        }
      };

  public Jaas(Proof proof, List<AppConfigurationEntry> modules) {
    this.proof = proof;
    this.modules = List.copyOf(modules);
  }

  @Override
  public Identity authenticate(Credentials offered) throws LoginException {
    Credentials shown =
        proof == Proof.PASSWORD
            ? new Credentials(offered.userName(), offered.password(), offered.overTls(), List.of())
            : new Credentials(null, null, offered.overTls(), offered.certificates());
    if (proof == Proof.CERTIFICATE && shown.certificates().isEmpty()) {
      throw new LoginRefused("it showed no certificate");
    }
    var questions = new Questions(shown);
    var subject = new Subject();
    try {
      new LoginContext("herald", subject, questions, configuration).login();
    } catch (LoginRefused e) {
      throw e;
    } catch (LoginException e) {
      throw new LoginRefused(safeToLog(e, shown.password()));
    }
    Set<Principal> principals = subject.getPrincipals();
    Optional<String> certified =
        shown.certificates().stream().findFirst().map(c -> c.getSubjectX500Principal().toString());
    return new Identity(
        Principals.userName(principals).or(questions::nameIfAsked).or(() -> certified).orElse(null),
        Principals.grantNames(principals));
  }

  @Override
  public Optional<Set<String>> groupsOf(String userName) {
    return modules.stream()
        .flatMap(module -> BuiltInLoginModule.inside(module).stream())
        .flatMap(builtIn -> builtIn.groupsOf(userName).stream())
        .reduce(Jaas::union);
  }

  static Set<String> union(Set<String> some, Set<String> more) {
    Set<String> all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }

  /** JAAS puts a module's whole stack trace in the message, and a module may quote anything. */
  private static String safeToLog(LoginException failure, @Nullable String password) {
    String text = String.valueOf(failure.getMessage());
    return password != null && !password.isEmpty() && text.contains(password)
        ? failure.getClass().getName()
        : text.lines().findFirst().orElse("");
  }
}
