import { session } from "../lib/session.js";
import { connectionBadges } from "../parts/clients.js";
import { fromApi, list } from "../parts/list.js";
import { column, numberColumn } from "../parts/table.js";
import { clientLink, code, empty, heading, time } from "../parts/widgets.js";

export default function connections(page) {
  const [url] = Object.values(session.about.connectors);
  page.show(
    "Connections",
    heading("Connections"),
    list(page, {
      source: fromApi("/connections"),
      sort: "clientId",
      keyOf: (row) => row.id,
      whenEmpty: empty("Nobody is connected", url && ["Point a client at ", code(url), "."]),
      columns: [
        column(
          "Client ID",
          "clientId",
          (row) => [clientLink(row.id, row.clientId), connectionBadges(row)],
          "name",
        ),
        column("User", "userName"),
        column("Address", "remoteAddress", undefined, "tight"),
        column("Connected", "connectedMillis", (row) => time(row.connectedMillis), "tight"),
        numberColumn("Consumers", "consumers"),
        numberColumn("Producers", "producers"),
        numberColumn("Unacknowledged", "unacknowledged"),
      ],
    }),
  );
}
