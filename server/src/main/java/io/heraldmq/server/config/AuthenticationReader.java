package io.heraldmq.server.config;

import io.heraldmq.engine.config.Identity;
import io.heraldmq.protocols.Authenticator;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import io.heraldmq.server.security.ByTransport;
import io.heraldmq.server.security.Jaas;
import io.heraldmq.server.security.Password;
import io.heraldmq.server.security.PasswordUsers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the plugin that checks logins. */
final class AuthenticationReader {
  private static final String SIMPLE = "simpleAuthenticationPlugin";
  private static final String CERTIFICATE = "jaasCertificateAuthenticationPlugin";
  private static final String DUAL = "jaasDualAuthenticationPlugin";

  static final List<String> PLUGINS =
      List.of(SIMPLE, "jaasAuthenticationPlugin", CERTIFICATE, DUAL);

  private AuthenticationReader() {}

  /** Present if there is such a plugin, even a faulty one, whose findings then stop the start. */
  static Optional<Authenticator> read(Element plugins, Surroundings around) {
    List<Element> found =
        PLUGINS.stream()
            .flatMap(name -> plugins.children(name).stream())
            .sorted(Comparator.comparingInt(Element::line))
            .toList();
    for (int i = 1; i < found.size(); i++) {
      found
          .get(i)
          .judge(
              Verdict.REFUSED,
              "the plugin on line %d checks logins already; keep one, and list each way to log in as a module in login.config"
                  .formatted(found.get(0).line()));
    }
    return found.stream()
        .findFirst()
        .map(plugin -> plugin.name().equals(SIMPLE) ? simple(plugin) : jaas(plugin, around));
  }

  static Password password(String text) {
    try {
      return new Password(text);
    } catch (IllegalArgumentException e) {
      throw new BadValueException(String.valueOf(e.getMessage()));
    }
  }

  private static Authenticator simple(Element plugin) {
    plugin.apply(
        List.of(
            Rule.refuse(
                "userPasswords userGroups", "write <users>, with an <authenticationUser> each")));
    Map<String, PasswordUsers.User> users = new HashMap<>();
    for (Element list : plugin.children("users")) {
      BeansReader.inline(list).children("authenticationUser").forEach(user -> add(user, users));
    }
    var anonymous =
        new Identity(
            plugin.value("anonymousUser", Values::text).orElse("anonymous"),
            Set.of(plugin.value("anonymousGroup", Values::text).orElse("anonymous")));
    boolean allowed = plugin.value("anonymousAccessAllowed", Values::flag).orElse(false);
    if (!allowed) {
      plugin.apply(
          List.of(Rule.notNeeded("anonymousUser anonymousGroup", "anonymous access is off")));
    }
    return new PasswordUsers(users, allowed ? anonymous : null);
  }

  private static void add(Element element, Map<String, PasswordUsers.User> users) {
    Optional<String> name = element.required("username", Values::text);
    Optional<Password> password = element.required("password", AuthenticationReader::password);
    Set<String> groups = element.value("groups", Values::names).orElse(Set.of());
    if (name.isPresent()
        && password.isPresent()
        && users.put(name.get(), new PasswordUsers.User(password.get(), groups)) != null) {
      element.remark(Verdict.INVALID, "an earlier user has this name; remove one of the two");
    }
  }

  private static Authenticator jaas(Element plugin, Surroundings around) {
    plugin.judgeAttribute(
        "discoverLoginConfig", Verdict.NOT_NEEDED, "Herald always looks for login.config");
    var modules = new LoginModulesReader(plugin, around);
    var first =
        new Jaas(
            plugin.name().equals(CERTIFICATE) ? Jaas.Proof.CERTIFICATE : Jaas.Proof.PASSWORD,
            modules.read("configuration", "activemq-domain"));
    return plugin.name().equals(DUAL)
        ? new ByTransport(
            first,
            new Jaas(
                Jaas.Proof.CERTIFICATE, modules.read("sslConfiguration", "activemq-ssl-domain")))
        : first;
  }
}
