package io.heraldmq.cli.operate;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Prints messages page by page, so that millions take no more memory than a few. */
final class MessagePages {
  private static final long USUAL_LIMIT = 20;
  private static final int PAGE = 1_000;
  private static final int PREVIEW_CHARACTERS = 60;
  private static final int LONGEST_LISTED_BODY = 16 << 10;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Positive.class,
      description = "List at most so many. Default: 20")
  private @Nullable Long limit;

  @Option(names = "--all", description = "List them all.")
  private boolean all;

  boolean isLimited() {
    return limit != null;
  }

  /** Without a table, as JSON lines. */
  void print(
      Api api,
      Shell shell,
      String path,
      @Nullable String selector,
      @Nullable Table table,
      Function<Answer, String[]> row) {
    long most = all ? Long.MAX_VALUE : limit == null ? USUAL_LIMIT : limit;
    int bodyLimit = table == null ? LONGEST_LISTED_BODY : PREVIEW_CHARACTERS;
    var meter = new Meter(shell);
    long shown = 0;
    long scanned = 0;
    String from = null;
    do {
      long wanted = Math.min(PAGE, most - shown);
      Answer page =
          api.get(
              path
                  + Api.query(
                      "selector", selector, "from", from, "limit", wanted, "bodyLimit", bodyLimit));
      List<Answer> messages = page.list("items");
      if (table == null) {
        messages.forEach(message -> shell.print(message.line()));
      } else {
        messages.forEach(message -> table.add(row.apply(message)));
        table.print();
      }
      shown += messages.size();
      scanned += page.number("scanned");
      from = page.has("next") ? page.text("next") : null;
      if (messages.isEmpty()) {
        long lookedAt = scanned;
        meter.show(() -> "Looked at " + Words.count(lookedAt, "message"));
      }
    } while (from != null && shown < most);
    if (from != null) {
      shell.note("Stopped after " + Words.count(shown) + ". For more, give --limit or --all.");
    } else if (shown == 0 && table != null) {
      shell.note(selector == null ? "There are no messages." : "No message matches.");
    }
  }

  /** The beginning of a message's body. */
  static String preview(Answer message) {
    Answer body = message.at("body");
    String text =
        switch (body.text("type")) {
          case "blob" -> body.text("url");
          case "none" -> "";
          default ->
              body.has("text") || body.has("entries")
                  ? body.text("text") + pairs(body.fields("entries"))
                  : "(" + body.text("type") + ", " + Words.bytes(body.number("bytes")) + ")";
        };
    boolean cut = text.codePointCount(0, text.length()) > PREVIEW_CHARACTERS;
    return cut
        ? text.substring(0, text.offsetByCodePoints(0, PREVIEW_CHARACTERS)) + "..."
        : text + (body.has("text") && body.flag("truncated") ? "..." : "");
  }

  private static String pairs(Map<String, Answer> typedValues) {
    return typedValues.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue().text("value"))
        .collect(Collectors.joining(" "));
  }
}
