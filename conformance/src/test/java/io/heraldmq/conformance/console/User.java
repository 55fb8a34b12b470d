package io.heraldmq.conformance.console;

import static io.heraldmq.conformance.harness.Scenarios.PATIENCE_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Someone at the console, with a mouse and a keyboard. Each step waits for what it needs. */
final class User {
  /** What is visible and enabled, by its text or label. An open dialog hides the rest. */
  private static final String FIND =
      """
      (selector, name) =>
        [...(document.querySelector('dialog[open]') ?? document).querySelectorAll(selector)]
          .filter((each) => each.checkVisibility() && !each.disabled)
          .find((each) => [each.textContent, each.ariaLabel, each.labels?.[0]?.firstChild.data]
            .includes(name))
      """;

  private final Chromium browser;
  private int loads;

  User(Chromium browser) {
    this.browser = browser;
  }

  /** Loads the console afresh, at one of its views. */
  void open(String url, String login, String view) throws Exception {
    String credentials = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    browser.call(
        "Network.setExtraHTTPHeaders", Map.of("headers", Map.of("Authorization", credentials)));
    browser.call("Page.navigate", Map.of("url", url + "/?load=" + ++loads + "#" + view));
    eventually(() -> assertThat(texts("main > *")).isNotEmpty());
  }

  /** Follows a link to one of the console's views. */
  void visit(String view) throws Exception {
    run(
        """
        (hash) => new Promise((shown) => {
          if (location.hash === hash) return shown();
          addEventListener('hashchange', () => shown(), { once: true });
          location.hash = hash;
        })
        """,
        "#" + view);
  }

  String view() throws Exception {
    return run("() => location.hash.slice(1)").asString();
  }

  void click(String name) throws Exception {
    click("a, button, input", name);
  }

  void click(String selector, String name) throws Exception {
    // A live page may move between the look and the click, so it is the element that is clicked.
    act(
        """
        element.scrollIntoView({ block: 'center' });
        const { x, y, width, height } = element.getBoundingClientRect();
        const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
        if (!element.contains(onTop) && !element.matches('a')) return false;
        element.focus();
        element.click();
        """,
        selector,
        name);
  }

  /** In place of what the field had. */
  void type(String label, String text) throws Exception {
    act("element.focus(); element.select();", "input, textarea", label);
    type(text);
  }

  /** Wherever the focus is. */
  void type(String text) throws Exception {
    browser.call("Input.insertText", Map.of("text", text));
  }

  void press(String... keys) throws Exception {
    for (String key : keys) {
      String text = key.equals("Enter") ? "\r" : key.length() == 1 ? key : "";
      browser.call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key, "text", text));
      browser.call("Input.dispatchKeyEvent", Map.of("type", "keyUp", "key", key));
    }
  }

  void sees(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).contains(parts));
  }

  void seesExactly(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).containsExactly(texts));
  }

  List<String> texts(String selector) throws Exception {
    return run("(all) => [...document.querySelectorAll(all)].map((e) => e.textContent)", selector)
        .valueStream()
        .map(JsonNode::asString)
        .toList();
  }

  JsonNode run(String function, Object... arguments) throws Exception {
    String call =
        "(" + function + ")(..." + JsonMapper.shared().writeValueAsString(arguments) + ")";
    return browser
        .call(
            "Runtime.evaluate",
            Map.of("expression", call, "returnByValue", true, "awaitPromise", true))
        .at("/result/value");
  }

  private void act(String steps, String selector, String name) {
    String function =
        "(...what) => { const element = (%s)(...what); if (!element) return false; %s return true }"
            .formatted(FIND, steps);
    eventually(
        () ->
            assertThat(run(function, selector, name).asBoolean())
                .as("'%s' is within reach in %s", name, texts("main, dialog"))
                .isTrue());
  }

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .atMost(Duration.ofMillis(PATIENCE_MILLIS))
        .untilAsserted(assertion);
  }
}
