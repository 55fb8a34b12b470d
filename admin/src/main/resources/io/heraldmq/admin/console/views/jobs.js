import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { mayChange } from "../lib/session.js";
import { cancelButton, progressOf } from "../parts/job.js";
import { fromRows, list } from "../parts/list.js";
import { column, numberColumn } from "../parts/table.js";
import { badge, destinationLink, empty, heading, time } from "../parts/widgets.js";

const TONES = { DONE: "good", CANCELLED: "warn", FAILED: "bad" };

export default function jobs(page) {
  const stateOf = (job) =>
    job.state === "RUNNING"
      ? [progressOf(job), mayChange() && cancelButton(page, job)]
      : [badge(TONES[job.state], job.state.toLowerCase()), h("small", job.error)];
  page.show(
    "Jobs",
    heading("Jobs"),
    list(page, {
      source: fromRows(async () => (await get("/jobs")).items),
      sort: "startedMillis",
      order: "desc",
      keyOf: (job) => job.id,
      whenEmpty: empty(
        "No recent jobs",
        "A move, copy, retry, delete or purge shows here while it runs, and for a while after.",
      ),
      columns: [
        column("Started", "startedMillis", (job) => time(job.startedMillis), "tight"),
        column("Action", "action", (job) => words(job.action), "tight"),
        column("Queue", "destination", (job) => destinationLink(job.destination), "name"),
        column("To", "target", (job) => destinationLink(job.target), "name"),
        column("User", "userName"),
        column("State", "state", stateOf),
        numberColumn("Changed", "changed"),
        numberColumn("Skipped", "skipped"),
      ],
    }),
  );
}
