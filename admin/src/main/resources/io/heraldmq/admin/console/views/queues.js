import { h } from "../lib/dom.js";
import { bytes } from "../lib/format.js";
import { destinationHref } from "../lib/links.js";
import { mayChange } from "../lib/session.js";
import { oldest } from "../parts/clients.js";
import { createButton, nameColumn } from "../parts/destination.js";
import { fromApi, list } from "../parts/list.js";
import { numberColumn } from "../parts/table.js";
import { badge, code, count, empty, heading } from "../parts/widgets.js";

export default function queues(page) {
  page.show(
    "Queues",
    heading("Queues", { actions: mayChange() && createButton(page, "queue") }),
    list(page, {
      source: fromApi("/queues"),
      sort: "name",
      keyOf: (row) => row.destination,
      whenEmpty: empty(
        "No queues yet",
        "A queue appears when a client first uses its name. Try ",
        code('herald send orders "hello"'),
        ".",
      ),
      columns: [
        nameColumn,
        numberColumn("Messages", "counts.size"),
        numberColumn("In flight", "counts.inFlight"),
        oldest,
        numberColumn("Consumers", "consumers", consumersOf),
        numberColumn("In", "counts.enqueued"),
        numberColumn("Out", "counts.dequeued"),
        numberColumn("Expired", "counts.expired"),
        numberColumn("Memory", "counts.memoryBytes", ({ counts }) =>
          counts.memoryBytes ? bytes(counts.memoryBytes) : null,
        ),
      ],
    }),
  );
}

function consumersOf({ consumers, counts, deadLetterQueue, destination }) {
  if (consumers || !counts.size || deadLetterQueue) return count(consumers);
  return h(
    "a",
    { href: destinationHref(destination), title: "Messages wait, and nobody reads" },
    badge("warn", "none"),
  );
}
