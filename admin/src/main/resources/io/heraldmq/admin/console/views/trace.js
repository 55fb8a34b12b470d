import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { qualified } from "../lib/links.js";
import { mayChange } from "../lib/session.js";
import { setTraced } from "../parts/destination.js";
import { ask, field } from "../parts/dialog.js";
import { column, redraw, table } from "../parts/table.js";
import { report } from "../parts/toast.js";
import { trail } from "../parts/trail.js";
import { button, card, destinationLink, empty, heading } from "../parts/widgets.js";

export default function trace(page) {
  const label = "A message ID or correlation ID";
  const input = h("input", {
    type: "search",
    value: page.params.id,
    placeholder: label,
    "aria-label": label,
    spellcheck: "false",
  });
  const result = h("div");
  const search = page.load(async () => {
    const { id } = page.params;
    if (!id) {
      return fill(
        result,
        card(
          null,
          empty(
            "Where did that message go?",
            "Give its ID to see where it is now and what happened to it. An expiry, a dead letter or an operator's change is always on record.",
          ),
        ),
      );
    }
    fill(result, h("p.loading", "Searching…"));
    fill(result, trail(await get("/trace", { id }).finally(() => fill(result))));
  }, 0);

  function onsubmit(event) {
    event.preventDefault();
    page.set({ id: input.value.trim() });
    search();
  }
  page.show(
    "Trace",
    heading("Trace a message"),
    h("form.lookup", { onsubmit }, input, h("button.button.primary", "Trace")),
    result,
    tracedCard(page),
  );
}

function tracedCard(page) {
  const names = h("div");
  const stop = (name) =>
    button("Stop", () => report(page, setTraced(name, false), "Switched off."), "small");
  const columns = [
    column("Destination", null, destinationLink, "name"),
    mayChange() && column("", null, stop, "number"),
  ];
  const reload = page.load(async () => {
    const { items } = await get("/traced");
    redraw(
      names,
      items.length
        ? table(columns, items, (name) => name)
        : empty(
            "None is traced",
            "On a traced destination, each send, delivery, rollback and acknowledgement is recorded too.",
          ),
    );
  });
  const add = () =>
    ask({
      title: "Trace a destination",
      content: field("A queue, a topic or a wildcard", "name", {
        required: true,
        placeholder: "orders, topic://prices or orders.>",
      }),
      action: "Start tracing",
      submit: ({ name }) =>
        setTraced(qualified("queue", name.trim()), true).then(() => void reload()),
    });
  return card(
    [h("h2", "Destinations with a full trail"), mayChange() && button("Add", add)],
    names,
  );
}
