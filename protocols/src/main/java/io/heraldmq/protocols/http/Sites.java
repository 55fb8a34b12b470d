package io.heraldmq.protocols.http;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other people's web pages from using the broker through a visitor's browser.
 *
 * @param hosts the names, in lower case, by which clients may address it beside its addresses
 * @param origins the pages, such as {@code https://shop.example}, that may use it
 */
public record Sites(Set<String> hosts, Set<String> origins) {
  /** In either set, allows all. */
  public static final String ANY = "*";

  public static final Sites OWN = new Sites(Set.of(), Set.of());

  private static final Pattern HOST = Pattern.compile("(\\[[^]]+]|[^:]+)(:\\d{1,5})?");
  private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://([^/?#]+)");

  /** A name that somebody else controls can be pointed at this machine, with their page on it. */
  boolean isOwnHost(@Nullable String hostHeader, InetAddress local) {
    Matcher parts = HOST.matcher(hostHeader == null ? "" : lower(hostHeader));
    if (!parts.matches()) {
      return false;
    }
    String name = parts.group(1);
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
    return name.equals("localhost")
        || hosts.contains(name)
        || hosts.contains(ANY)
        // Behind NAT, any address may be this machine's.
        || (literal != null && (literal.isLoopbackAddress() || !local.isLoopbackAddress()));
  }

  boolean lists(@Nullable String origin) {
    return origin != null && (origins.contains(ANY) || origins.contains(lower(origin)));
  }

  /** Whether the request is from no page at all, from one of the broker's or from a listed one. */
  boolean admits(HttpHeaders headers, boolean readOnly) {
    String origin = headers.get("Origin");
    if (origin != null) {
      return lists(origin) || isOn(origin, headers.get("Host"));
    }
    // What is left are links, images and the like, whose page cannot read the answer.
    if (readOnly) {
      return true;
    }
    String site = headers.get("Sec-Fetch-Site");
    if (site != null) {
      return site.equals("same-origin") || site.equals("none");
    }
    // Over plain HTTP beyond loopback, a browser sends no Sec-Fetch-Site.
    String referrer = headers.get("Referer");
    if (referrer != null) {
      return isOn(referrer, headers.get("Host"));
    }
    // A page can hide the referrer, but neither of these.
    return !(headers.get("User-Agent", "").startsWith("Mozilla/")
        && headers.contains("Accept-Language"));
  }

  /** The scheme does not count, since a proxy in front may add TLS. */
  static boolean isOn(String url, @Nullable String hostHeader) {
    Matcher origin = ORIGIN.matcher(lower(url));
    return origin.lookingAt() && origin.group(1).equalsIgnoreCase(hostHeader);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
