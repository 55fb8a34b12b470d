import { duration } from "../lib/format.js";
import { fromApi, list } from "../parts/list.js";
import { column, numberColumn } from "../parts/table.js";
import { badge, clientLink, code, empty, heading } from "../parts/widgets.js";

export default function transactions(page) {
  page.show(
    "Transactions",
    heading("Transactions"),
    list(page, {
      source: fromApi("/transactions"),
      sort: "ageMillis",
      order: "desc",
      keyOf: (row) => row.id,
      whenEmpty: empty(
        "No transaction is open",
        "One shows here from its start until it commits or rolls back.",
      ),
      columns: [
        column("Transaction", "id", (row) => code(row.id), "name"),
        column(
          "State",
          "prepared",
          (row) => [
            row.prepared ? badge("warn", "prepared") : badge("info", "open"),
            row.xa && badge("plain", "XA"),
          ],
          "tight",
        ),
        column("Client", "clientId", (row) => clientLink(row.connectionId, row.clientId), "name"),
        numberColumn("Age", "ageMillis", (row) => duration(row.ageMillis)),
        numberColumn("Sends", "sends"),
        numberColumn("Acknowledgements", "acknowledgements"),
      ],
    }),
  );
}
