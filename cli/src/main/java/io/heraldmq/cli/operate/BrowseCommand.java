package io.heraldmq.cli.operate;

import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "browse", description = "Look at a queue's messages, and leave them there.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class BrowseCommand extends BrokerCommand {
  private static final Set<String> TIMES = Set.of("timestamp", "expiration", "arrivedMillis");

  @Parameters(index = "0", paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ID",
      description = "Show this message, with its headers, properties and whole body.")
  private @Nullable String id;

  @Option(
      names = "--selector",
      paramLabel = "SELECTOR",
      description = "Only messages that match, as in \"region = 'north'\".")
  private @Nullable String selector;

  @Mixin private MessagePages pages;

  @Override
  Exit run(Serving broker) {
    String path = Api.queue(queue) + "/messages";
    if (id == null) {
      Table table = json ? null : new Table(shell, "ID", "ARRIVED", ">PRIORITY", "NOTES", "BODY");
      pages.print(broker.api(), shell, path, selector, table, BrowseCommand::row);
    } else if (selector != null) {
      throw Failure.usage("give an ID or a --selector, not both");
    } else {
      show(
          broker
              .api()
              .get(path + "/" + Api.encode(id) + Api.query("bodyLimit", Integer.MAX_VALUE)));
    }
    return Exit.DONE;
  }

  private static String[] row(Answer message) {
    long failures = message.number("redeliveryCount");
    String origin = Words.destination(message.text("originalDestination"));
    return new String[] {
      message.text("id"),
      Words.time(message.number("arrivedMillis")),
      message.text("priority"),
      Words.joined(
          ", ",
          message.flag("inFlight") ? "in flight" : "",
          failures > 0 ? "failed " + Words.count(failures, "time") : "",
          origin.isEmpty() ? "" : "from " + origin),
      MessagePages.preview(message)
    };
  }

  private void show(Answer message) {
    if (json) {
      shell.print(message.line());
      return;
    }
    Table headers = Table.ofPairs(shell);
    for (Map.Entry<String, JsonNode> field : message.json().properties()) {
      String name = field.getKey();
      if (TIMES.contains(name)) {
        long millis = message.number(name);
        headers.add(name.replace("Millis", ""), millis == 0 ? "none" : Words.time(millis));
      } else if (!name.equals("properties") && !name.equals("body")) {
        headers.add(name, message.text(name));
      }
    }
    headers.print();
    printTyped("PROPERTY", message.fields("properties"));
    Answer body = message.at("body");
    shell.print("");
    shell.print(
        "Body: %s, %s%s"
            .formatted(
                body.text("type"),
                Words.bytes(body.number("bytes")),
                body.has("base64") ? ", in Base64" : ""));
    printTyped("ENTRY", body.fields("entries"));
    // Indented, so that no line of a body can pass for one of ours.
    Stream.of("text", "base64", "url")
        .flatMap(field -> body.text(field).lines())
        .forEach(line -> shell.print("  " + line.replace("\t", "    ")));
  }

  private void printTyped(String heading, Map<String, Answer> values) {
    if (!values.isEmpty()) {
      var table = new Table(shell, heading, "TYPE", "VALUE");
      values.forEach((name, value) -> table.add(name, value.text("type"), value.text("value")));
      shell.print("");
      table.print();
    }
  }
}
