package io.heraldmq.conformance.crossing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

/** The JDK's HTTP client. Its session ends with the broker. */
abstract class HttpSpeaker implements Speaker {
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final String url;

  HttpSpeaker(String url) {
    this.url = url;
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  HttpResponse<byte[]> get(String query) throws Exception {
    return ask(HttpRequest.newBuilder(URI.create(url + query)));
  }

  void post(String query, String type, byte[] body) throws Exception {
    ask(
        HttpRequest.newBuilder(URI.create(url + query))
            .header("Content-Type", type)
            .POST(BodyPublishers.ofByteArray(body)));
  }

  @Override
  public void close() {}

  private HttpResponse<byte[]> ask(HttpRequest.Builder request) throws Exception {
    HttpResponse<byte[]> response = http.send(request.build(), BodyHandlers.ofByteArray());
    assertThat(response.statusCode()).isIn(200, 204);
    return response;
  }
}
