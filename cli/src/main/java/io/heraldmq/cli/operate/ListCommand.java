package io.heraldmq.cli.operate;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints one of the API's lists, whole unless told otherwise. */
abstract class ListCommand extends BrokerCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "TEXT",
      description = "Only those with this in a name, in any letter case.")
  private @Nullable String search;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Positive.class,
      description = "At most so many. Default: all")
  private long limit = Integer.MAX_VALUE;

  /** The table gets the rows, which come in the order of that field. */
  final Exit list(
      Api api,
      String plural,
      String field,
      boolean descending,
      Table table,
      Function<Answer, String[]> row) {
    String query =
        Api.query(
            "search", search, "sort", field, "order", descending ? "desc" : "asc", "limit", limit);
    Answer list = api.get("/" + plural + query);
    if (json) {
      shell.print(list.line());
      return Exit.DONE;
    }
    List<Answer> items = list.list("items");
    items.forEach(item -> table.add(row.apply(item)));
    table.print();
    if (items.isEmpty()) {
      shell.note(
          search == null
              ? "There are no " + plural + "."
              : "No " + plural + " match " + search + ".");
    } else if (items.size() < list.number("total")) {
      shell.note("These are " + Words.count(items.size()) + " of " + list.count("total") + ".");
    }
    return Exit.DONE;
  }
}
