package io.heraldmq.cli.operate;

import io.heraldmq.admin.json.Json;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "status",
    description = {
      "Show how the broker and its bridges are doing.",
      "Exits with 3 if it has a problem, or a bridge is down."
    })
public final class StatusCommand extends BrokerCommand {
  @Override
  Exit run(Serving broker) {
    Answer now = broker.api().get("/broker");
    List<Answer> bridges = broker.api().get("/bridges").list("items");
    if (json) {
      ObjectNode all = Json.object().put("url", broker.api().url().toString());
      all.set("about", broker.about().json()).set("broker", now.json());
      all.putArray("bridges").addAll(bridges.stream().map(Answer::json).toList());
      shell.print(new Answer(all).line());
    } else {
      printBroker(broker, now);
      printBridges(bridges, now.number("timeMillis"));
    }
    return Exit.attentionIf(
        !now.list("problems").isEmpty()
            || bridges.stream().anyMatch(bridge -> !bridge.flag("connected")));
  }

  private void printBroker(Serving broker, Answer now) {
    Answer about = broker.about();
    Table table = Table.ofPairs(shell);
    table.add(
        "Broker",
        "%s, Herald %s, up %s"
            .formatted(
                about.text("name"), about.text("version"), Words.span(now.number("uptimeMillis"))));
    table.add("HTTP", broker.api().url().toString());
    table.add(
        "Listening",
        about.fields("connectors").values().stream()
            .map(Answer::text)
            .collect(Collectors.joining(" ")));
    table.add("Data", about.flag("persistent") ? about.text("storeFolder") : "not persistent");
    table.add("Destinations", counted(now, "queue") + ", " + counted(now, "topic"));
    table.add(
        "Clients",
        String.join(
            ", ", counted(now, "connection"), counted(now, "consumer"), counted(now, "producer")));
    table.add(
        "Messages",
        "%s held, %s of them in flight; %s scheduled"
            .formatted(now.count("messages"), now.count("inFlight"), now.count("scheduled")));
    table.add(
        "Since start",
        "%s in, %s out, %s expired"
            .formatted(now.count("enqueued"), now.count("dequeued"), now.count("expired")));
    table.add("Memory", usage(now.at("memory")));
    table.add("Store", usage(now.at("store")));
    table.add("Temp", usage(now.at("temp")));
    now.list("problems").forEach(problem -> table.add("Problem", problem.text()));
    table.print();
  }

  private static String counted(Answer now, String noun) {
    return Words.count(now.number(noun + "s"), noun);
  }

  private static String usage(Answer usage) {
    String used = Words.bytes(usage.number("usedBytes"));
    return usage.has("limitBytes")
        ? "%s of %s (%d%%)"
            .formatted(used, Words.bytes(usage.number("limitBytes")), usage.number("percent"))
        : used;
  }

  private void printBridges(List<Answer> bridges, long nowMillis) {
    if (bridges.isEmpty()) {
      return;
    }
    var table =
        new Table(
            shell, "BRIDGE", "TO", "STATE", ">FOR", ">SENT", ">RECEIVED", ">IN DOUBT", "PROBLEM");
    for (Answer bridge : bridges) {
      table.add(
          bridge.text("name"),
          Words.joined(" at ", bridge.text("remoteBrokerName"), bridge.text("address")),
          bridge.flag("connected") ? "up" : "down",
          Words.span(nowMillis - bridge.number("sinceMillis")),
          bridge.count("forwarded"),
          bridge.count("received"),
          bridge.count("inDoubt"),
          bridge.text("problem"));
    }
    shell.print("");
    table.print();
  }
}
