package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.engine.config.Grants;
import io.heraldmq.message.Destination;
import io.heraldmq.message.DestinationPattern;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import io.heraldmq.server.security.Principals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code <authorizationPlugin>}: which groups may do what where. */
final class GrantsReader {
  static final String PLUGIN = "authorizationPlugin";

  private static final String ENTRY = "authorizationEntry";
  private static final String TEMPORARY = "tempDestinationAuthorizationEntry";
  private static final Grants NOTHING = new Grants(List.of(), null);

  private static final List<Rule> OTHER_MAPS =
      List.of(
          refuse(
              "cachedLDAPAuthorizationMap lDAPAuthorizationMap",
              "Herald reads no grants from LDAP; write them as an <authorizationMap>"),
          refuse("simpleAuthorizationMap", "write the grants as an <authorizationMap>"));

  private GrantsReader() {}

  static Optional<Grants> read(Element plugins, boolean loginsAreChecked) {
    Optional<Element> plugin = plugins.child(PLUGIN);
    if (plugin.isPresent() && !loginsAreChecked) {
      plugin.get().remark(Verdict.INVALID, "needs an authentication plugin to say who is who");
    }
    return plugin.map(GrantsReader::readPlugin);
  }

  private static Grants readPlugin(Element plugin) {
    Optional<Element> holder = plugin.choice("map").map(BeansReader::inline);
    holder.ifPresent(element -> element.apply(OTHER_MAPS));
    if (holder.map(Element::isEmpty).orElse(true)) {
      plugin.remark(Verdict.INVALID, "needs a <map> with an <authorizationMap> in it");
    }
    return holder
        .flatMap(element -> element.child("authorizationMap"))
        .map(GrantsReader::readMap)
        .orElse(NOTHING);
  }

  private static Grants readMap(Element map) {
    String groupClass = groupClass(map, Principals.GROUP_CLASS);
    List<Grants.Entry> entries = new ArrayList<>();
    for (Element entry : EntryTargets.entries(map, "authorizationEntries", ENTRY)) {
      add(targets(entry), rights(entry, groupClass), entries);
    }
    // As in Classic, it adds to the other entries everywhere, not only where none matches.
    List<Destination> everything =
        List.of(
            Destination.queue(DestinationPattern.REST), Destination.topic(DestinationPattern.REST));
    unnamed(map, "defaultEntry", ENTRY, "this entry is for every queue and topic")
        .ifPresent(entry -> add(everything, rights(entry, groupClass), entries));
    return new Grants(
        List.copyOf(entries),
        unnamed(map, TEMPORARY, TEMPORARY, "this entry is for every temporary destination")
            .map(entry -> rights(entry, groupClass))
            .orElse(null));
  }

  private static Optional<Element> unnamed(
      Element map, String holderName, String entryName, String reason) {
    Optional<Element> holder = map.child(holderName).map(BeansReader::inline);
    holder
        .filter(Element::isEmpty)
        .ifPresent(empty -> empty.remark(Verdict.INVALID, "needs a <" + entryName + "> in it"));
    Optional<Element> entry = holder.flatMap(found -> found.child(entryName));
    Rule names = Rule.notNeeded("queue topic tempQueue tempTopic", reason);
    entry.ifPresent(found -> found.apply(List.of(names)));
    return entry;
  }

  private static void add(
      List<Destination> targets, Grants.Rights rights, List<Grants.Entry> entries) {
    targets.forEach(
        target -> entries.add(new Grants.Entry(new DestinationPattern(target), rights)));
  }

  private static List<Destination> targets(Element entry) {
    entry.apply(
        List.of(
            warn(
                "tempQueue tempTopic",
                "as in Classic, only <" + TEMPORARY + "> guards temporary destinations")));
    long kinds =
        Stream.of("queue", "topic", "tempQueue", "tempTopic")
            .filter(name -> entry.attribute(name).isPresent())
            .count();
    if (kinds != 1) {
      // Of two, Classic keeps one, so granting both would give more than it did.
      entry.remark(Verdict.INVALID, "needs either a queue or a topic attribute");
    }
    return Stream.of(
            entry.value("queue", text -> DestinationsReader.parse(text, Destination.Kind.QUEUE)),
            entry.value("topic", text -> DestinationsReader.parse(text, Destination.Kind.TOPIC)))
        .flatMap(names -> names.orElse(List.of()).stream())
        .toList();
  }

  private static Grants.Rights rights(Element entry, String mapGroupClass) {
    entry.apply(
        List.of(
            refuse(
                "readACLs writeACLs adminACLs", "write read, write and admin attributes instead"),
            refuse("destination", "write a queue or topic attribute instead")));
    String groupClass = groupClass(entry, mapGroupClass);
    return new Grants.Rights(
        groups(entry, "read", groupClass),
        groups(entry, "write", groupClass),
        groups(entry, "admin", groupClass));
  }

  private static Set<String> groups(Element entry, String right, String groupClass) {
    return entry.value(right, Values::names).orElse(Set.of()).stream()
        .map(name -> name.equals("*") ? name : Principals.grantName(groupClass, name))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static String groupClass(Element element, String otherwise) {
    return element.value("groupClass", GrantsReader::principalClass).orElse(otherwise);
  }

  private static String principalClass(String name) {
    if (!name.equals(Principals.GROUP_CLASS)
        && !name.equals(Principals.USER_CLASS)
        && LoginModulesReader.find(name).isEmpty()) {
      throw new BadValueException("found no such class; add its jar to HERALD_CLASSPATH");
    }
    return name;
  }
}
