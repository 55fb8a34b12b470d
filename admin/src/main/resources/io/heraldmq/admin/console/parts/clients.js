// The tables of consumers, producers and subscriptions, which several views show.
import { change } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { mayChange } from "../lib/session.js";
import { ask } from "./dialog.js";
import { list } from "./list.js";
import { column, numberColumn } from "./table.js";
import { tell } from "./toast.js";
import { badge, button, clientLink, code, destinationLink, empty } from "./widgets.js";

const client = column(
  "Client",
  "clientId",
  (row) => [clientLink(row.connectionId, row.clientId), h("small", row.remoteAddress)],
  "name",
);

export const oldest = numberColumn("Oldest", "counts.oldestAgeMillis", ({ counts }) =>
  counts.size && counts.oldestAgeMillis != null ? duration(counts.oldestAgeMillis) : null,
);

export function consumerList(page, source) {
  return list(page, {
    source,
    sort: "destination",
    keyOf: (row) => row.id,
    whenEmpty: empty(
      "No consumers",
      "A consumer shows here for as long as its client has it open.",
    ),
    columns: [
      column(
        "Destination",
        "destination",
        (row) => [
          destinationLink(row.destination),
          row.browser && badge("plain", "browser"),
          row.exclusive && badge("info", "exclusive"),
          row.slow && badge("warn", "slow"),
          row.subscriptionName && h("small", row.subscriptionName),
        ],
        "name",
      ),
      client,
      column("Selector", "selector", (row) => code(row.selector)),
      numberColumn("Prefetch", "prefetch"),
      numberColumn("Delivered", "delivered"),
      numberColumn("Unacknowledged", "unacknowledged"),
      numberColumn("Held for", "oldestUnacknowledgedAgeMillis", (row) =>
        row.unacknowledged ? duration(row.oldestUnacknowledgedAgeMillis) : null,
      ),
      numberColumn("Waiting", "pending"),
    ],
  });
}

export function producerList(page, source) {
  return list(page, {
    source,
    sort: "destination",
    keyOf: (row) => row.id,
    whenEmpty: empty(
      "No producers",
      "Only producers that a client announces show here. Some protocols send without one.",
    ),
    columns: [
      column(
        "Destination",
        "destination",
        (row) => destinationLink(row.destination) ?? "Named in each message",
        "name",
      ),
      client,
      column("User", "userName"),
      column(
        "State",
        "blocked",
        (row) => (row.blocked ? badge("bad", "waits for space") : badge("good", "free to send")),
        "tight",
      ),
      column("Producer ID", "id", (row) => code(row.id)),
    ],
  });
}

export function subscriptionList(page, source) {
  return list(page, {
    source,
    sort: "clientId",
    keyOf: (row) => JSON.stringify([row.clientId, row.name, row.consumerId, row.destination]),
    whenEmpty: empty(
      "No subscriptions",
      "A durable subscription keeps a topic's messages while its subscriber is away. Others end with their consumer.",
    ),
    columns: [
      column("Client", "clientId", (row) => clientLink(row.connectionId, row.clientId), "name"),
      column("Name", "name"),
      column("Topic", "destination", (row) => destinationLink(row.destination), "name"),
      column(
        "State",
        "active",
        (row) => [
          row.active ? badge("good", "active") : badge("warn", "offline"),
          row.durable && badge("plain", "durable"),
        ],
        "tight",
      ),
      column("Selector", "selector", (row) => code(row.selector)),
      numberColumn("Messages", "counts.size"),
      oldest,
      numberColumn("Out", "counts.dequeued"),
      mayChange() &&
        numberColumn(
          "",
          null,
          (row) =>
            row.durable && !row.active && button("Delete", () => unsubscribe(page, row), "small"),
        ),
    ],
  });
}

function unsubscribe(page, { clientId, name }) {
  ask({
    title: `Delete the subscription ${name}?`,
    content: h("p", "The messages that it holds will be lost. This cannot be undone."),
    action: "Delete subscription",
    destroys: true,
    async submit() {
      await change("DELETE", "/subscriptions", undefined, { clientId, name });
      tell(`Deleted the subscription ${name}.`);
      page.refresh();
    },
  });
}

export const connectionBadges = ({ blocked, slow }) => [
  blocked && badge("bad", "waits for space"),
  slow && badge("warn", "not reading"),
];
