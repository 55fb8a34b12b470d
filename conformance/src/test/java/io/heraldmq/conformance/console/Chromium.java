package io.heraldmq.conformance.console;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.File;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A headless Chromium with one tab, driven over its DevTools protocol. */
final class Chromium implements AutoCloseable {
  private static final List<String> FLAGS =
      List.of(
          "--headless",
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-extensions",
          "--disable-sync",
          "--no-proxy-server",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
          "--window-size=1400,1100",
          "--remote-debugging-port=0");

  /** Uncaught exceptions, and what the content security policy refused. */
  final List<String> complaints = new CopyOnWriteArrayList<>();

  private final Map<Integer, CompletableFuture<JsonNode>> answers = new ConcurrentHashMap<>();
  private final Process process;
  private final Path profile;
  private WebSocket socket;
  private String tab;
  private int lastId;

  static Optional<Path> onPath() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(
            folder ->
                Stream.of("chromium", "chromium-browser", "google-chrome")
                    .map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  Chromium(Path program, Path folder) throws Exception {
    profile = folder.resolve("profile");
    List<String> command =
        new ArrayList<>(List.of(program.toString(), "--user-data-dir=" + profile));
    command.addAll(FLAGS);
    if (System.getProperty("user.name").equals("root")) {
      // It does not start as root otherwise.
      command.add("--no-sandbox");
    }
    command.add("about:blank");
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("chromium.log").toFile())
            .start();
  }

  void openTab() throws Exception {
    Path file = profile.resolve("DevToolsActivePort");
    List<String> address =
        Awaitility.await("Chromium listens")
            .dontCatchUncaughtExceptions()
            .atMost(Duration.ofMillis(3L * PATIENCE_MILLIS))
            .until(
                () -> Files.exists(file) ? Files.readAllLines(file) : List.<String>of(),
                lines -> lines.size() == 2);
    socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .buildAsync(URI.create("ws://127.0.0.1:" + String.join("", address)), new Reader())
            .get(PATIENCE_MILLIS, MILLISECONDS);
    JsonNode target = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
    tab =
        call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
            .get("sessionId")
            .asString();
    for (String domain : List.of("Runtime", "Log", "Network")) {
      call(domain + ".enable", Map.of());
    }
  }

  JsonNode call(String method, Map<String, ?> parameters) throws Exception {
    var answer = new CompletableFuture<JsonNode>();
    answers.put(++lastId, answer);
    ObjectNode request = JsonMapper.shared().createObjectNode().put("id", lastId);
    request.put("method", method).set("params", JsonMapper.shared().valueToTree(parameters));
    if (tab != null) {
      request.put("sessionId", tab);
    }
    socket.sendText(request.toString(), true).get(PATIENCE_MILLIS, MILLISECONDS);
    JsonNode reply = answer.get(PATIENCE_MILLIS, MILLISECONDS);
    if (reply.has("error") || reply.path("result").has("exceptionDetails")) {
      throw new IllegalStateException(method + " failed: " + reply);
    }
    return reply.get("result");
  }

  /** Its helpers go too, or they would still write to the profile while that is being removed. */
  @Override
  public void close() {
    List<ProcessHandle> helpers = process.descendants().toList();
    process.destroyForcibly();
    helpers.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private final class Reader implements WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence piece, boolean last) {
      text.append(piece);
      if (last) {
        take(JsonMapper.shared().readTree(text.toString()));
        text.setLength(0);
      }
      from.request(1);
      return null;
    }

    private void take(JsonNode message) {
      if (message.has("id")) {
        answers.remove(message.get("id").asInt()).complete(message);
      } else if (message.get("method").asString().equals("Runtime.exceptionThrown")
          || message.at("/params/entry/source").asString("").equals("security")) {
        complaints.add(message.toString());
      }
    }
  }
}
