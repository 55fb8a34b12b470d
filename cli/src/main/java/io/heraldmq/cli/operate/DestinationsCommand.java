package io.heraldmq.cli.operate;

import picocli.CommandLine.Option;

/** Queues and topics are listed alike. */
abstract class DestinationsCommand extends ListCommand {
  /** In lower case, as they are typed. */
  enum Order {
    name("name"),
    size("counts.size"),
    age("counts.oldestAgeMillis"),
    consumers("consumers"),
    in("counts.enqueued"),
    out("counts.dequeued");

    private final String field;

    Order(String field) {
      this.field = field;
    }
  }

  @Option(
      names = "--sort",
      paramLabel = "COLUMN",
      description = "One of ${COMPLETION-CANDIDATES}. Large numbers come first.")
  private Order order = Order.name;

  final Exit list(Api api, String plural, String heading) {
    var table =
        new Table(
            shell, heading, ">SIZE", ">IN FLIGHT", ">AGE", ">CONSUMERS", ">IN", ">OUT", "NOTES");
    return list(api, plural, order.field, order != Order.name, table, DestinationsCommand::row);
  }

  private static String[] row(Answer view) {
    boolean aged = view.number("counts/size") > 0 && view.has("counts/oldestAgeMillis");
    String qualified = view.text("destination");
    return new String[] {
      qualified.startsWith("temp-") ? qualified : view.text("name"),
      view.count("counts/size"),
      view.count("counts/inFlight"),
      aged ? Words.span(view.number("counts/oldestAgeMillis")) : "-",
      view.count("consumers"),
      view.count("counts/enqueued"),
      view.count("counts/dequeued"),
      Words.joined(
          ", ", view.flags("paused", "traced"), view.flag("deadLetterQueue") ? "dead letters" : "")
    };
  }
}
