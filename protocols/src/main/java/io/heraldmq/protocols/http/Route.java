package io.heraldmq.protocols.http;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A method and a path, with their handler and their rules. In the path, <code>{name}</code> stands
 * for one segment and a last {@code *} for any number, including none.
 */
public final class Route {
  static final String REST = "*";
  private static final int DEFAULT_BODY_BYTES = 1 << 20;

  final String method;
  final List<String> pattern;
  final Handler handler;
  boolean needsLogin = true;
  boolean readOnly;
  boolean probe;
  boolean streamsBody;
  int mostBodyBytes = DEFAULT_BODY_BYTES;

  public Route(String method, String path, Handler handler) {
    this.method = method;
    this.pattern = List.of(path.substring(1).split("/", -1));
    this.handler = handler;
  }

  /** A GET that changes nothing, so it also answers HEAD, and a link on any page may lead to it. */
  public static Route readOnly(String path, Handler handler) {
    var route = new Route("GET", path, handler);
    route.readOnly = true;
    return route;
  }

  public Route withoutLogin() {
    needsLogin = false;
    return this;
  }

  /** It needs no login, and does not wait behind the slow requests of other routes. */
  public Route asProbe() {
    probe = true;
    return withoutLogin();
  }

  /** In place of 1 MiB. */
  public Route bodyLimit(int bytes) {
    mostBodyBytes = bytes;
    return this;
  }

  /** The handler runs before the body is read, and takes it with {@link Exchange#receive}. */
  public Route streamingBody() {
    streamsBody = true;
    return this;
  }

  boolean takes(String asked) {
    return method.equals(asked) || (readOnly && asked.equals("HEAD"));
  }

  /** The values of the path's variables, if it matches. */
  Optional<Map<String, String>> match(List<String> segments) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < pattern.size(); i++) {
      String part = pattern.get(i);
      if (part.equals(REST)) {
        values.put(REST, String.join("/", segments.subList(i, segments.size())));
        return Optional.of(values);
      } else if (i == segments.size()) {
        return Optional.empty();
      } else if (part.startsWith("{") && !segments.get(i).isEmpty()) {
        values.put(part.substring(1, part.length() - 1), segments.get(i));
      } else if (!part.equals(segments.get(i))) {
        return Optional.empty();
      }
    }
    return segments.size() == pattern.size() ? Optional.of(values) : Optional.empty();
  }

  /** Sorts a literal segment before a variable, and that before the rest. */
  String rank() {
    var rank = new StringBuilder();
    pattern.forEach(
        part -> rank.append(part.equals(REST) ? 'c' : part.startsWith("{") ? 'b' : 'a'));
    return rank.toString();
  }
}
