package io.heraldmq.cli.operate;

import io.heraldmq.admin.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "trace",
    description = {
      "Show what became of a message.",
      "Unhappy ends are always on record. Sends, deliveries and acknowledgements are recorded"
          + " while a destination's full trail is on."
    })
public final class TraceCommand extends BrokerCommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "A message ID or correlation ID.")
  private @Nullable String id;

  @Option(
      names = "--on",
      paramLabel = "NAME",
      description = "Switch the full trail on for a queue or topic://NAME. Wildcards work.")
  private @Nullable String on;

  @Option(names = "--off", paramLabel = "NAME", description = "Switch it off again.")
  private @Nullable String off;

  @Option(names = "--list", description = "List the names that have it on.")
  private boolean list;

  @Override
  Exit run(Serving broker) {
    if (Stream.of(id != null, on != null, off != null, list).filter(given -> given).count() != 1) {
      throw Failure.usage("give one of ID, --on, --off and --list");
    } else if (id != null) {
      return trace(broker.api().get("/trace" + Api.query("id", id)));
    } else if (on != null) {
      return setTraced(broker.api(), on, true);
    } else if (off != null) {
      return setTraced(broker.api(), off, false);
    }
    Answer traced = broker.api().get("/traced");
    if (json) {
      shell.print(traced.line());
    } else if (traced.list("items").isEmpty()) {
      shell.note("The full trail is on for no destination.");
    } else {
      traced.list("items").forEach(name -> shell.print(Words.destination(name.text())));
    }
    return Exit.DONE;
  }

  private Exit setTraced(Api api, String name, boolean traced) {
    // Or it would be called off while a wildcard keeps it on.
    if (!traced
        && api.get("/traced").list("items").stream()
            .noneMatch(item -> Words.destination(item.text()).equals(Words.destination(name)))) {
      throw new Failure(
          Exit.NOT_FOUND, "the trail was not switched on for " + name + "; see trace --list");
    }
    api.change(traced ? "PUT" : "DELETE", "/traced/" + Api.encode(name));
    return conclude(
        Json.object().put("destination", name).put("traced", traced),
        "The full trail is " + (traced ? "on" : "off") + " for " + name + ".");
  }

  private Exit trace(Answer trace) {
    shell.print(json ? trace.line() : trace.text("summary"));
    List<Answer> steps = trace.list("steps");
    List<Answer> locations = trace.list("locations");
    if (!json) {
      printSteps(steps, trace.text("id"));
      printLocations(locations);
    }
    if (trace.flag("truncated")) {
      shell.note("There is more on record than one answer holds.");
    }
    if (!trace.flag("searchedEverywhere")) {
      shell.note("Time ran out before every queue had been searched.");
      return Exit.NEEDS_ATTENTION;
    }
    return steps.isEmpty() && locations.isEmpty() ? Exit.NOT_FOUND : Exit.DONE;
  }

  private void printSteps(List<Answer> steps, String askedId) {
    if (steps.isEmpty()) {
      return;
    }
    var table = new Table(shell, "TIME", "STEP", "DESTINATION", "BY", "WHAT HAPPENED");
    for (Answer step : steps) {
      String who =
          Words.joined(
              " ", step.text("userName"), step.text("clientId"), step.text("remoteAddress"));
      String messageId = step.text("messageId");
      table.add(
          Words.time(step.number("timeMillis")),
          Words.constant(step.text("kind")),
          Words.destination(step.text("destination")),
          who.isEmpty() ? "-" : who,
          Words.joined(": ", messageId.equals(askedId) ? "" : messageId, step.text("text")));
    }
    shell.print("");
    table.print();
  }

  private void printLocations(List<Answer> locations) {
    if (locations.isEmpty()) {
      return;
    }
    var table = new Table(shell, "NOW ON", "STATE", "ARRIVED", "ID");
    for (Answer location : locations) {
      table.add(
          Words.joined(
              " for ",
              Words.destination(location.text("destination")),
              location.text("subscriber")),
          Words.constant(location.text("state")),
          Words.time(location.number("arrivedMillis")),
          location.text("messageId"));
    }
    shell.print("");
    table.print();
  }
}
