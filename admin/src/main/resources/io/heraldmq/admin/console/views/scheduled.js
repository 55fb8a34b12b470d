import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { session } from "../lib/session.js";
import { previewOf } from "../parts/body.js";
import { browser } from "../parts/browser.js";
import { ask, inform } from "../parts/dialog.js";
import { startJob } from "../parts/job.js";
import { describe } from "../parts/message-actions.js";
import { messageDetails } from "../parts/message-details.js";
import { column } from "../parts/table.js";
import { button, card, code, destinationLink, empty, heading, time } from "../parts/widgets.js";

export default function scheduled(page) {
  const off = card(
    null,
    empty(
      "Scheduling is off",
      "Set ",
      code('schedulerSupport="true"'),
      " on the broker to deliver messages later.",
    ),
  );
  page.show(
    "Scheduled",
    heading("Scheduled messages"),
    session.about.scheduler || session.broker.scheduled ? messages(page) : off,
  );
}

function messages(page) {
  return browser(page, {
    path: "/scheduled",
    actionsFor: (selection) => deleteButton(page, selection),
    whenEmpty: empty(
      "Nothing is scheduled",
      "A message with the property ",
      code("AMQ_SCHEDULED_DELAY"),
      " or ",
      code("AMQ_SCHEDULED_CRON"),
      " waits here until it is due.",
    ),
    columns: [
      column(
        "Message ID",
        "id",
        (row) => h("button.link", { onclick: () => open(page, row) }, code(row.id)),
        "id",
      ),
      column("Destination", "destination", (row) => destinationLink(row.destination), "tight"),
      column("Body", null, ({ body }) => previewOf(body), "fill"),
      column("Due", "dueMillis", (row) => time(row.dueMillis), "tight"),
      column("Repeats", null, repeatsOf, "tight"),
    ],
  });
}

function repeatsOf({ properties: { AMQ_SCHEDULED_CRON: cron, AMQ_SCHEDULED_PERIOD: period } }) {
  return cron
    ? code(String(cron.value))
    : period?.value > 0
      ? `Every ${duration(Number(period.value))}`
      : null;
}

/** A row has only the start of a long body. If more cannot be had, that is shown, and says so. */
async function open(page, row) {
  const selector = `JMSMessageID = '${row.id.replaceAll("'", "''")}'`;
  const query = { selector, from: page.params.from, limit: 1, bodyLimit: 16 * 1024 };
  const fuller = row.body.truncated ? await get("/scheduled", query).catch(() => null) : null;
  inform("Scheduled message", messageDetails(fuller?.items[0] ?? row));
}

function deleteButton(page, selection) {
  const all = !selection.ids && !selection.selector;
  const confirm = () =>
    ask({
      title: "Delete scheduled messages",
      content: h(
        "p",
        "Delete ",
        h("strong", describe(selection)),
        " from the schedule, with all repeats. This cannot be undone.",
      ),
      action: "Delete",
      destroys: true,
      submit: () =>
        all ? startJob(page, "/scheduled/purge") : startJob(page, "/scheduled/delete", selection),
    });
  return button(
    all ? "Delete all" : selection.ids ? "Delete" : "Delete matching",
    confirm,
    "danger",
  );
}
