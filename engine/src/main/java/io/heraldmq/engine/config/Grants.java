package io.heraldmq.engine.config;

import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who may do what where. The rights of all matching entries add up, and the group {@code *} is
 * everyone.
 *
 * @param temporary the rights on all temporary destinations; null gives them to everyone
 */
public record Grants(List<Entry> entries, @Nullable Rights temporary) {
  public enum Right {
    READ,
    WRITE,
    /** To create and remove. */
    ADMIN
  }

  /** The groups that have each right. */
  public record Rights(Set<String> read, Set<String> write, Set<String> admin) {
    boolean allow(Identity who, Right right) {
      Set<String> groups =
          switch (right) {
            case READ -> read;
            case WRITE -> write;
            case ADMIN -> admin;
          };
      return groups.contains("*") || !Collections.disjoint(groups, who.groups());
    }
  }

  public record Entry(DestinationPattern pattern, Rights rights) {}

  /** A wildcard is allowed only if one entry gives the right to everything that it could match. */
  public boolean allow(Identity who, Right right, Destination destination) {
    if (destination.isTemporary()) {
      return temporary == null || temporary.allow(who, right);
    }
    var asked = new DestinationPattern(destination);
    return entries.stream()
        .anyMatch(entry -> entry.pattern().covers(asked) && entry.rights().allow(who, right));
  }
}
