import { h } from "../lib/dom.js";
import { exactTime, words } from "../lib/format.js";
import { messageHref } from "../lib/links.js";
import { column, table } from "./table.js";
import { badge, card, code, destinationLink, notice, time } from "./widgets.js";

const TONES = {
  ACKNOWLEDGED: "good",
  FORWARDED: "good",
  ROLLED_BACK: "warn",
  REDELIVERED: "warn",
  RETURNED: "warn",
  REDELIVERY_SCHEDULED: "warn",
  EXPIRED: "bad",
  DEAD_LETTERED: "bad",
  DISCARDED: "bad",
  DELETED: "bad",
  PURGED: "bad",
};

/** The broker's answer to "where did that message go?". */
export function trail({ summary, steps, locations, truncated, searchedEverywhere }) {
  const several = new Set(steps.map(({ messageId }) => messageId)).size > 1;
  return card(
    "Trace",
    h("p.summary", summary),
    truncated && notice("warn", "There is more on record than is shown."),
    !searchedEverywhere && notice("warn", "Time ran out before every backlog had been searched."),
    locations.length > 0 && table(LOCATIONS, locations, ({ messageId }) => messageId),
    steps.length > 0 &&
      h(
        "ol.timeline",
        steps.map((each) => step(each, several)),
      ),
  );
}

function step({ timeMillis, kind, text, messageId, clientId, userName, remoteAddress }, showId) {
  const who = [clientId, userName, remoteAddress].filter(Boolean).join(" · ");
  return h(
    `li.${TONES[kind] ?? "info"}`,
    h("time", exactTime(timeMillis)),
    h(
      "div",
      h("strong", words(kind)),
      h("p", text),
      h("small", who),
      showId && h("small", code(messageId)),
    ),
  );
}

const LOCATIONS = [
  column("Message", null, ({ messageId, destination, state }) =>
    state !== "SCHEDULED" && /^(temp-)?queue:/.test(destination)
      ? h("a", { href: messageHref(destination, messageId) }, code(messageId))
      : code(messageId),
  ),
  column(
    "Now in",
    null,
    (row) => [destinationLink(row.destination), h("small", row.subscriber)],
    "name",
  ),
  column("State", null, ({ state }) => badge("info", words(state).toLowerCase()), "tight"),
  column("Arrived", null, ({ arrivedMillis }) => time(arrivedMillis), "tight"),
];
