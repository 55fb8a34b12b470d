package io.heraldmq.protocols.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;

/**
 * A status, headers and a body, to be sent once. Unless its own headers say otherwise, a browser
 * will not cache it, frame it, guess its type or run anything in it.
 */
public final class Response {
  private final int status;
  private final byte[] body;
  private final HttpHeaders headers = new DefaultHttpHeaders();

  private Response(int status, byte[] body) {
    this.status = status;
    this.body = body;
    header("Cache-Control", "no-store");
    header("X-Content-Type-Options", "nosniff");
    header("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox");
    header("Cross-Origin-Resource-Policy", "same-origin");
    header("Referrer-Policy", "same-origin");
  }

  public static Response empty(int status) {
    return new Response(status, new byte[0]);
  }

  public static Response of(int status, String contentType, byte[] body) {
    return new Response(status, body).header("Content-Type", contentType);
  }

  public static Response text(int status, String text) {
    return of(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
  }

  /**
   * Sets a header, in place of any of that name.
   *
   * @throws IllegalArgumentException if HTTP cannot carry the name or the value
   */
  public Response header(String name, String value) {
    headers.set(name, value);
    return this;
  }

  int status() {
    return status;
  }

  byte[] body() {
    return body;
  }

  HttpHeaders headers() {
    return headers;
  }
}
