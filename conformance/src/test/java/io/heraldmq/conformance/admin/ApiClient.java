package io.heraldmq.conformance.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls a broker's JSON API. A body may be written with ` in place of a double quote. */
public final class ApiClient {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  public record Answer(int status, String text) {
    public JsonNode json() {
      return JsonMapper.shared().readTree(text);
    }

    public String error() {
      return json().path("error").asString();
    }
  }

  private final HttpClient http;
  private final String url;
  private final String authorization;

  public ApiClient(String url) {
    this(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(), url, null);
  }

  private ApiClient(HttpClient http, String url, String authorization) {
    this.http = http;
    this.url = url;
    this.authorization = authorization;
  }

  public static String encoded(Object value) {
    return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
  }

  /** One field of each item of a list, as text. */
  public static List<String> each(JsonNode list, String pointer) {
    return list.valueStream().map(item -> item.at(pointer).asString()).toList();
  }

  public ApiClient as(String user, String password) {
    byte[] login = (user + ":" + password).getBytes(UTF_8);
    return new ApiClient(http, url, "Basic " + Base64.getEncoder().encodeToString(login));
  }

  /** Like {@link #post} and {@link #succeed}, it asserts success. */
  public JsonNode get(String path) throws Exception {
    return succeed("GET", path, "");
  }

  @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
  public JsonNode post(String path, String body, Object... values) throws Exception {
    return succeed("POST", path, body.formatted(values));
  }

  public JsonNode succeed(String method, String path, String body) throws Exception {
    Answer answer = call(method, path, body);
    assertThat(answer.status()).as(answer.text()).isBetween(200, 299);
    return answer.json();
  }

  /** Starts a job and waits for its end. */
  public JsonNode job(String path, String body, Object... values) throws Exception {
    JsonNode job = post(path, body, values);
    for (int i = 0; i < 12 && job.get("state").asString().equals("RUNNING"); i++) {
      job = get("/jobs/" + job.get("id").asLong() + "?wait=10000");
    }
    assertThat(job.get("state").asString()).as(job.toString()).isNotEqualTo("RUNNING");
    return job;
  }

  public Answer call(String method, String path, String body) throws Exception {
    return callRoot(method, "/api/v1" + path, body.replace('`', '"'));
  }

  /** For a path outside the API, or a body that is to be sent as it is. */
  public Answer callRoot(String method, String path, String body) throws Exception {
    HttpResponse<String> response =
        http.send(
            request(path).method(method, HttpRequest.BodyPublishers.ofString(body)).build(),
            HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), response.body());
  }

  /** The lines of an answer, as they come. */
  public Stream<String> lines(String path) throws Exception {
    return http.send(request("/api/v1" + path).build(), HttpResponse.BodyHandlers.ofLines()).body();
  }

  public boolean isReady() throws Exception {
    return callRoot("GET", "/ready", "").status() == 200;
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path)).timeout(PATIENCE);
    return authorization == null ? request : request.header("Authorization", authorization);
  }
}
