import { mayChange } from "../lib/session.js";
import { oldest } from "../parts/clients.js";
import { createButton, nameColumn } from "../parts/destination.js";
import { fromApi, list } from "../parts/list.js";
import { numberColumn } from "../parts/table.js";
import { empty, heading } from "../parts/widgets.js";

export default function topics(page) {
  page.show(
    "Topics",
    heading("Topics", { actions: mayChange() && createButton(page, "topic") }),
    list(page, {
      source: fromApi("/topics"),
      sort: "name",
      keyOf: (row) => row.destination,
      whenEmpty: empty(
        "No topics yet",
        "A topic appears when a client first publishes or subscribes to its name.",
      ),
      columns: [
        nameColumn,
        numberColumn("Consumers", "consumers"),
        numberColumn("Producers", "producers"),
        numberColumn("Published", "counts.enqueued"),
        numberColumn("Dispatched", "counts.dispatched"),
        numberColumn("Held for subscribers", "counts.size"),
        oldest,
      ],
    }),
  );
}
