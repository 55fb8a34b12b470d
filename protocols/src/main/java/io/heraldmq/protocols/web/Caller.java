package io.heraldmq.protocols.web;

import io.heraldmq.protocols.http.HttpError;
import io.heraldmq.protocols.http.Request;
import io.heraldmq.protocols.http.Response;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a client's session: its {@code clientId}, or else its cookie.
 *
 * @param isNew whether it gave neither, and the name was made up for it
 */
record Caller(String name, boolean isNew) {
  private static final int LONGEST_NAME = 256;
  private static final String COOKIE = "herald-session";
  private static final Pattern OWN_COOKIE =
      Pattern.compile("(?:^|;) ?" + COOKIE + "=([0-9a-f-]{36})");

  static Caller of(Request request, Map<String, String> parameters) {
    String clientId = parameters.get("clientId");
    if (clientId != null) {
      if (clientId.length() > LONGEST_NAME) {
        throw new HttpError(400, "A clientId may have " + LONGEST_NAME + " characters");
      }
      return new Caller(clientId, false);
    }
    Matcher cookie = OWN_COOKIE.matcher(request.header("Cookie").orElse(""));
    return cookie.find()
        ? new Caller(cookie.group(1), false)
        : new Caller(UUID.randomUUID().toString(), true);
  }

  Response withCookie(Response response) {
    return isNew
        ? response.header("Set-Cookie", COOKIE + "=" + name + "; Path=/; HttpOnly; SameSite=Strict")
        : response;
  }
}
