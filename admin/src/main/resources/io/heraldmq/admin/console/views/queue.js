import { change, get, nullIfAbsent, pathOf, urlOf } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { messageHref, nameOf, qualified } from "../lib/links.js";
import { mayChange } from "../lib/session.js";
import { previewOf } from "../parts/body.js";
import { browser } from "../parts/browser.js";
import { consumerList, producerList } from "../parts/clients.js";
import {
  badgesOf,
  charts,
  deleteButton,
  feedOf,
  record,
  resetButton,
  statsOf,
  traceButton,
} from "../parts/destination.js";
import { ask, field } from "../parts/dialog.js";
import { eventFeed } from "../parts/event-feed.js";
import { startJob } from "../parts/job.js";
import { fromApi, whose } from "../parts/list.js";
import { messageActions } from "../parts/message-actions.js";
import { sendButton } from "../parts/send.js";
import { column, numberColumn } from "../parts/table.js";
import { report, tell } from "../parts/toast.js";
import {
  badge,
  button,
  code,
  destinationLink,
  empty,
  heading,
  menu,
  tabs,
  time,
} from "../parts/widgets.js";

export default function queue(page, name) {
  const destination = qualified("queue", name);
  const title = nameOf(destination);
  const feed = feedOf(destination);
  const [top, stats, why] = [h("div"), h("div.stats"), h("div")];
  let content;
  let view;

  page.show(title);
  page.load(async () => {
    const diagnosis = await get(`${pathOf(destination)}/why`).catch(nullIfAbsent);
    if (!diagnosis) {
      return page.show(
        title,
        empty(
          `There is no queue ${title}`,
          "It may have been deleted. ",
          h("a", { href: "#/queues" }, "See all queues"),
        ),
      );
    }
    view = diagnosis.queue;
    record(feed, view);
    const actions = actionsOf(page, view, () => view.counts.size);
    patch(top, heading(title, { parent: ["Queues", "#/queues"], badges: badgesOf(view), actions }));
    patch(stats, statsOf(view, feed));
    patch(why, whyOf(diagnosis));
    content ??= tabs(page, {
      Messages: () => messages(page, view),
      Consumers: () => consumerList(page, fromApi("/consumers", { destination })),
      Producers: () => producerList(page, whose("/producers", "destination", destination, title)),
      Charts: () => charts(page, feed),
      Events: () => eventFeed(page, destination),
    });
    if (!top.isConnected) page.show(title, top, why, stats, content);
  });
}

function whyOf({ summary, causes }) {
  if (!causes.length) return h("section.why.good", h("h2", summary));
  return h(
    "section.why.warn",
    h("h2", "Why this queue is held up"),
    causes.map(({ text, evidence, remedy }) =>
      h(
        "div.cause",
        h(
          "div",
          h("h3", text),
          h(
            "ul",
            evidence.map((line) => h("li", line)),
          ),
        ),
        h("p", h("strong", "What to do"), remedy),
      ),
    ),
  );
}

function messages(page, { destination, deadLetterQueue }) {
  const link = ({ id, inFlight }) => [
    h("a", { href: messageHref(destination, id, page.params.from) }, code(id)),
    inFlight && badge("info", "in flight"),
  ];
  return browser(page, {
    path: `${pathOf(destination)}/messages`,
    actionsFor: (selection) =>
      messageActions(page, destination, selection, { canRetry: deadLetterQueue }),
    whenEmpty: empty(
      "No messages",
      "The queue was empty when this list was read. Refresh to look again.",
    ),
    columns: [
      column("Message ID", "id", link, "id"),
      column("Body", null, ({ body }) => previewOf(body), "fill"),
      deadLetterQueue &&
        column(
          "Came from",
          "originalDestination",
          (row) => destinationLink(row.originalDestination),
          "tight",
        ),
      column("Arrived", "arrivedMillis", (row) => time(row.arrivedMillis), "tight"),
      numberColumn("Priority", "priority"),
      numberColumn("Redeliveries", "redeliveryCount"),
    ],
  });
}

function actionsOf(page, view, currentSize) {
  const { destination, name, paused } = view;
  const path = pathOf(destination);
  const exportLink = h(
    "a.button",
    { href: urlOf(`${path}/export`), download: `${name}.jsonl` },
    "Export",
  );
  if (!mayChange()) return exportLink;

  const switchPause = () =>
    report(
      page,
      change("POST", `${path}/${paused ? "resume" : "pause"}`),
      paused ? "Resumed." : "Paused. Consumers get nothing until it is resumed.",
    );
  const purge = () =>
    ask({
      title: `Purge ${name}?`,
      content: h(
        "p",
        "It holds ",
        h("strong", plural(currentSize(), "message")),
        ". All that are not in flight to a consumer will be deleted. This cannot be undone.",
      ),
      action: "Purge",
      destroys: true,
      submit: () => startJob(page, `${path}/purge`),
    });
  const importFile = () =>
    ask({
      title: `Import into ${name}`,
      content: field("An export, with one message on each line", "file", {
        type: "file",
        required: true,
      }),
      action: "Import",
      async submit({ file }) {
        const { imported } = await change("POST", `${path}/import`, file).finally(() =>
          page.refresh(),
        );
        tell(`Imported ${plural(imported, "message")}.`);
      },
    });
  const releaseGroups = () =>
    ask({
      title: "Release message groups",
      content: [
        h("p", "A released group goes to whichever consumer is next."),
        field("Group", "group", { placeholder: "All groups" }),
      ],
      action: "Release",
      async submit({ group }) {
        await change("POST", `${path}/release-groups`, { group: group || undefined });
        tell("Released.");
      },
    });
  return [
    sendButton(page, destination),
    button(paused ? "Resume" : "Pause", switchPause),
    button("Purge", purge, "danger"),
    menu(
      traceButton(page, view),
      exportLink,
      button("Import", importFile),
      button("Release groups", releaseGroups),
      resetButton(page, destination),
      deleteButton(page, "queue", destination),
    ),
  ];
}
