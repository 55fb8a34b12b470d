// What the pages of queues and topics have in common.
import { change, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, duration, number, rate } from "../lib/format.js";
import { destinationHref, encode, nameOf } from "../lib/links.js";
import { Samples } from "../lib/samples.js";
import { depthChart, rateChart } from "./chart.js";
import { ask, field } from "./dialog.js";
import { column } from "./table.js";
import { report, tell } from "./toast.js";
import { badge, button, stat } from "./widgets.js";

let followed;

/** The readings of one destination. They outlast a change of tab, but not of destination. */
export function feedOf(destination) {
  if (followed?.destination !== destination) {
    followed = { destination, samples: new Samples(), readings: new EventTarget() };
  }
  return followed;
}

export function record(feed, { counts }) {
  feed.samples.add({ ...counts, messages: counts.size, timeMillis: Date.now() });
  feed.readings.dispatchEvent(new Event("update"));
}

export const charts = (page, feed) => h("div.pair", rateChart(page, feed), depthChart(page, feed));

export function badgesOf(view) {
  return [
    view.destination.startsWith("temp-") && badge("plain", "temporary"),
    view.deadLetterQueue && badge("bad", "dead letters"),
    view.paused && badge("warn", "paused"),
    view.traced && badge("info", "traced"),
  ];
}

export const nameColumn = column(
  "Name",
  "name",
  (row) => [h("a", { href: destinationHref(row.destination) }, row.name), badgesOf(row)],
  "name",
);

export function statsOf({ counts, consumers, producers, memoryLimitBytes }, { samples }) {
  const { rateIn, rateOut } = samples.latest;
  return [
    stat("Messages", number(counts.size), `${number(counts.inFlight)} in flight`),
    stat(
      "Oldest",
      counts.size && counts.oldestAgeMillis != null ? duration(counts.oldestAgeMillis) : null,
      `${duration(counts.averageWaitMillis)} average wait`,
    ),
    stat("In", rateIn == null ? null : rate(rateIn), `${number(counts.enqueued)} in all`),
    stat("Out", rateOut == null ? null : rate(rateOut), [
      `${number(counts.dequeued)} in all`,
      counts.expired > 0 && `, ${number(counts.expired)} expired`,
    ]),
    stat("Consumers", number(consumers), `Producers: ${number(producers)}`),
    stat(
      "Memory",
      bytes(counts.memoryBytes),
      memoryLimitBytes < Number.MAX_SAFE_INTEGER && `of ${bytes(memoryLimitBytes)}`,
    ),
  ];
}

export function createButton(page, kind) {
  const submit = async ({ name }) => {
    const destination = `${kind}://${name.trim()}`;
    await change("PUT", pathOf(destination));
    page.leaveFor(destinationHref(destination));
  };
  const open = () =>
    ask({
      title: `New ${kind}`,
      content: field("Name", "name", { required: true }),
      action: "Create",
      submit,
    });
  return button(`New ${kind}`, open, "primary");
}

export const setTraced = (destination, on) =>
  change(on ? "PUT" : "DELETE", `/traced/${encode(destination)}`);

export function traceButton(page, { destination, traced }) {
  const done = traced
    ? "Switched off. A traced wildcard that covers this name still applies."
    : "Every step of its messages is now recorded.";
  return button(traced ? "Stop tracing" : "Trace messages", () =>
    report(page, setTraced(destination, !traced), done),
  );
}

/** With no destination, for the whole broker. */
export function resetButton(page, destination) {
  return button("Reset statistics", () =>
    ask({
      title: `Reset the statistics of ${destination ? nameOf(destination) : "the whole broker"}?`,
      content: h(
        "p",
        "The running totals start again at zero, for everyone who reads them. No message is touched.",
      ),
      action: "Reset",
      destroys: true,
      async submit() {
        await change("POST", "/reset-statistics", { destination });
        page.refresh();
      },
    }),
  );
}

export function deleteButton(page, kind, destination) {
  const name = nameOf(destination);
  return button(
    `Delete ${kind}`,
    () =>
      ask({
        title: `Delete the ${kind} ${name}?`,
        content: h(
          "p",
          kind === "queue" && "Every message in it will be lost. This cannot be undone. ",
          `A client that uses the name creates the ${kind} again.`,
        ),
        action: `Delete ${kind}`,
        destroys: true,
        async submit() {
          await change("DELETE", pathOf(destination));
          tell(`Deleted the ${kind} ${name}.`);
          page.leaveFor(`#/${kind}s`);
        },
      }),
    "danger",
  );
}
