package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The URI of a network connector, taken apart. No error quotes it, since an option may be a
 * password.
 *
 * @param bridges for each bridge, the addresses of which it takes the first that answers
 */
record NetworkUri(List<List<ConnectorUri>> bridges, Map<String, String> options) {
  static final List<String> SCHEMES = List.of("static", "masterslave");

  private static final String EXAMPLE = "static:(tcp://one:61616,tcp://two:61616)";
  private static final int LONGEST = 65_536;
  private static final Pattern LIST =
      Pattern.compile("\\w+:(?://)?(?:\\((.*)\\)(?:/?\\?([^()]*))?|([^(].*))");

  static NetworkUri parse(String written) {
    if (written.length() > LONGEST) {
      throw new BadValueException("may have " + LONGEST + " characters");
    }
    String text = written.replaceAll("\\s", "");
    Map<String, String> options = new LinkedHashMap<>();
    List<String> members = membersOf(text, options);
    if (ConnectorUri.schemeOf(text).equals("masterslave")) {
      return new NetworkUri(List.of(addressesOf(members)), options);
    }
    List<List<ConnectorUri>> bridges = new ArrayList<>();
    for (String member : members) {
      boolean failover = member.toLowerCase(Locale.ROOT).startsWith("failover:");
      bridges.add(addressesOf(failover ? membersOf(member, options) : List.of(member)));
    }
    return new NetworkUri(bridges.stream().distinct().toList(), options);
  }

  private static List<ConnectorUri> addressesOf(List<String> members) {
    for (String member : members) {
      if (!List.of("tcp", "nio", "ssl", "nio+ssl").contains(ConnectorUri.schemeOf(member))) {
        throw new BadValueException("must list tcp:// or ssl:// addresses, as in " + EXAMPLE);
      }
    }
    return members.stream().map(ConnectorUri::parse).toList();
  }

  /** Splits the list at the commas that no inner list encloses, and adds its options. */
  private static List<String> membersOf(String uri, Map<String, String> options) {
    Matcher list = LIST.matcher(uri);
    if (!list.matches()) {
      throw new BadValueException("must be like " + EXAMPLE);
    }
    options.putAll(ConnectorUri.parseOptions(list.group(2)));
    String inside = list.group(1) != null ? list.group(1) : list.group(3);
    List<String> members = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < inside.length(); i++) {
      char next = inside.charAt(i);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (next == ',' && depth == 0) {
        members.add(inside.substring(start, i));
        start = i + 1;
      }
    }
    if (start < inside.length() || members.isEmpty()) {
      members.add(inside.substring(start));
    }
    return members;
  }
}
