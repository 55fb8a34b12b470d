package io.heraldmq.server.security;

import io.heraldmq.engine.config.Identity;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Turns JAAS principals into the names that grants hold. In ActiveMQ Classic a grant matches a
 * principal by class as well as by name, so a name of any but the usual class carries its class.
 */
public final class Principals {
  public static final String GROUP_CLASS = "org.apache.activemq.jaas.GroupPrincipal";
  public static final String USER_CLASS = "org.apache.activemq.jaas.UserPrincipal";

  /** Stands for one of Classic's two classes, which Herald does not ship. */
  private record StandIn(String className, String name) implements Principal {
    @Override
    public String getName() {
      return name;
    }
  }

  private Principals() {}

  public static String grantName(String className, String name) {
    return className.equals(GROUP_CLASS) ? name : className + ":" + name;
  }

  static List<Principal> of(Identity identity) {
    List<Principal> principals = new ArrayList<>();
    if (identity.name() != null) {
      principals.add(new StandIn(USER_CLASS, identity.name()));
    }
    identity.groups().forEach(group -> principals.add(new StandIn(GROUP_CLASS, group)));
    return principals;
  }

  static Set<String> grantNames(Collection<Principal> principals) {
    return principals.stream()
        .map(principal -> grantName(classOf(principal), String.valueOf(principal.getName())))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The JDK, Classic and most modules call the class that names the user UserPrincipal. */
  static Optional<String> userName(Collection<Principal> principals) {
    return principals.stream()
        .filter(principal -> classOf(principal).endsWith("UserPrincipal"))
        .findFirst()
        .map(Principal::getName);
  }

  private static String classOf(Principal principal) {
    return principal instanceof StandIn standIn
        ? standIn.className()
        : principal.getClass().getName();
  }
}
