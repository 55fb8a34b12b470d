package io.heraldmq.protocols.xmpp;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An XMPP address, {@code name@domain/resource}. An absent part is empty.
 *
 * @param name without the escapes of XEP-0106, in which a space is {@code \20}
 */
record Jid(String name, String domain, String resource) {
  static final int LONGEST_PART = 1_023;

  private static final String CODES = "(?:20|22|26|27|2f|3a|3c|3e|40|5c)";
  private static final Pattern ESCAPE = Pattern.compile("\\\\" + CODES);
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("[ \"&'/:<>@]|\\\\(?=" + CODES + ")");

  static Jid parse(@Nullable String text) throws Refusal {
    String[] bareAndResource = requireNonNullElse(text, "").split("/", 2);
    String bare = bareAndResource[0];
    int at = bare.indexOf('@');
    var jid =
        new Jid(
            ESCAPE
                .matcher(bare.substring(0, Math.max(0, at)))
                .replaceAll(
                    escape ->
                        Matcher.quoteReplacement(
                            Character.toString(Integer.parseInt(escape.group().substring(1), 16)))),
            bare.substring(at + 1),
            bareAndResource.length == 2 ? bareAndResource[1] : "");
    if (Stream.of(jid.name, jid.domain, jid.resource)
        .anyMatch(part -> part.length() > LONGEST_PART)) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION,
          "A part of an address may have %d characters".formatted(LONGEST_PART));
    }
    return jid;
  }

  /** The one topic that has this name. */
  Destination topic() throws Refusal {
    Destination topic = Destination.topic(name);
    if (name.isBlank() || topic.isComposite() || new DestinationPattern(topic).hasWildcard()) {
      throw new Refusal(
          Refusal.Kind.INVALID_DESTINATION, "The address must name one topic before its @");
    }
    return topic;
  }

  Jid withResource(String other) {
    return new Jid(name, domain, other);
  }

  @Override
  public String toString() {
    String escaped =
        NEEDS_ESCAPE
            .matcher(name)
            .replaceAll(found -> "\\\\" + Integer.toHexString(found.group().charAt(0)));
    return (name.isEmpty() ? "" : escaped + "@")
        + domain
        + (resource.isEmpty() ? "" : "/" + resource);
  }
}
