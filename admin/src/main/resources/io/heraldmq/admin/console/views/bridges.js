import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { millisSince } from "../lib/session.js";
import { fromApi, list } from "../parts/list.js";
import { column, numberColumn } from "../parts/table.js";
import { badge, clientLink, code, empty, heading } from "../parts/widgets.js";

export default function bridges(page) {
  page.show(
    "Bridges",
    heading("Bridges"),
    list(page, {
      source: fromApi("/bridges"),
      sort: "name",
      keyOf: (row) => `${row.name} ${row.address}`,
      whenEmpty: empty(
        "No bridges",
        "A ",
        code("<networkConnector>"),
        " in the config joins this broker to another. Bridges that others dial show here too.",
      ),
      columns: [
        column(
          "Name",
          "name",
          (row) => [clientLink(row.connectionId, row.name), h("small", directionOf(row))],
          "tight",
        ),
        column(
          "Other broker",
          "remoteBrokerName",
          (row) => [row.remoteBrokerName, h("small", row.address)],
          "name",
        ),
        column("State", "connected", (row) => h("div", stateOf(row)), "name"),
        numberColumn("For", "sinceMillis", (row) => duration(millisSince(row.sinceMillis))),
        numberColumn("Consumers", "consumers"),
        numberColumn("Forwarded", "forwarded"),
        numberColumn("Received", "received"),
        numberColumn("In flight", "inFlight"),
        numberColumn("In doubt", "inDoubt"),
      ],
    }),
  );
}

const directionOf = ({ sends, receives }) =>
  sends && receives ? "Both ways" : sends ? "Sends" : "Receives";

function stateOf({ connected, exactlyOnce, problem }) {
  return connected
    ? [badge("good", "connected"), exactlyOnce && h("small", "Exactly once")]
    : [badge("bad", "down"), h("small", problem)];
}
