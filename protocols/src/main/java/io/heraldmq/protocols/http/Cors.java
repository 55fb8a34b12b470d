package io.heraldmq.protocols.http;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;

/** Tells a browser what a page on a listed origin may do. */
final class Cors {
  private Cors() {}

  static boolean isPreflight(HttpRequest head) {
    return head.method().equals(HttpMethod.OPTIONS)
        && head.headers().contains("Access-Control-Request-Method");
  }

  static Response answerPreflight(HttpRequest head) {
    return Response.empty(204)
        .header("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
        .header(
            "Access-Control-Allow-Headers",
            head.headers().get("Access-Control-Request-Headers", ""))
        .header("Access-Control-Max-Age", "600");
  }

  static void share(HttpHeaders answer, String origin) {
    answer
        .set("Access-Control-Expose-Headers", String.join(", ", answer.names()))
        .set("Access-Control-Allow-Origin", origin)
        .set("Access-Control-Allow-Credentials", "true")
        .add("Vary", "Origin");
  }
}
