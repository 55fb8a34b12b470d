import { get } from "../lib/api.js";
import { fill, h, patch } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { mayChange } from "../lib/session.js";
import { column, redraw, sorted, table } from "./table.js";
import { button, card, empty } from "./widgets.js";

const PAGE_MESSAGES = 50;
const PREVIEW_LENGTH = 200;

/**
 * Pages through messages by the broker's cursor, so the millionth costs what the first does. It is
 * not live, as rows would move under the pointer. actionsFor(selection) gives an admin's buttons.
 */
export function browser(page, { path, columns, actionsFor, whenEmpty }) {
  const body = h("div", h("p.loading", "Loading…"));
  const actions = h("div.actions");
  const pager = h("footer");
  const checked = new Set();
  const earlier = [];
  let shown;

  const reload = page.load(async () => {
    const { selector, from } = page.params;
    checked.clear();
    try {
      const query = { selector, from, limit: PAGE_MESSAGES, bodyLimit: PREVIEW_LENGTH };
      shown = { ...(await get(path, query)), selector, from };
      draw();
    } catch (error) {
      if (error.status === undefined) throw error;
      [actions, pager].forEach((part) => fill(part));
      fill(
        body,
        empty(
          error.status === 400 && selector
            ? "The selector is not valid"
            : "The messages cannot be shown",
          error.message,
        ),
      );
    }
  }, 0);

  function go(changes) {
    page.set(changes);
    reload();
  }

  function restart(changes) {
    earlier.length = 0;
    go({ ...changes, from: null });
  }

  function draw() {
    const { items, next, scanned, selector, from } = shown;
    const { sort, order = "asc" } = page.params;
    const onSort = (sort, order) => {
      page.set({ sort, order });
      draw();
    };
    const all = [mayChange() && checkColumn(), ...columns];
    redraw(
      body,
      items.length
        ? table(all, sorted(items, sort, order), ({ id }) => id, { sort, order, onSort })
        : nothing(),
    );
    const turn = (text, enabled, onclick) =>
      h("button.button", { disabled: !enabled, onclick }, text);
    patch(
      pager,
      (from || next || items.length > 0) && [
        h(
          "span.range",
          plural(items.length, "message"),
          selector && ` among ${number(scanned)} looked at`,
          sort && (from || next) && ", sorted within this page",
        ),
        turn("First", from, () => restart({})),
        turn("Previous", earlier.length, () => go({ from: earlier.pop() })),
        turn("Next", next, turnForward),
      ],
    );
    drawChecks();
  }

  function turnForward() {
    if (page.params.from !== shown.from) return;
    earlier.push(shown.from);
    go({ from: shown.next });
  }

  function nothing() {
    if (shown.next)
      return empty(
        "Nothing on this stretch",
        "There are more messages to look through: go to the next page.",
      );
    if (shown.from) return empty("No more messages", "This is the end.");
    return shown.selector
      ? empty(
          "No message matches",
          "Property names are case-sensitive, and text goes in single quotes.",
        )
      : whenEmpty;
  }

  function checkColumn() {
    const box = (label, ids) =>
      h("input", {
        type: "checkbox",
        "aria-label": label,
        onchange({ target }) {
          ids().forEach((id) => (target.checked ? checked.add(id) : checked.delete(id)));
          drawChecks();
        },
      });
    return column(
      box("Select this page", () => shown.items.map(({ id }) => id)),
      null,
      ({ id }) => box("Select", () => [id]),
      "check",
    );
  }

  function drawChecks() {
    for (const box of body.querySelectorAll("input")) {
      const { key } = box.closest("tr").dataset;
      box.checked = key ? checked.has(key) : shown.items.every(({ id }) => checked.has(id));
    }
    // The selector that the rows came from, and not what has been typed since.
    const selection = checked.size
      ? { ids: [...checked] }
      : { selector: shown.selector || undefined };
    const offered = mayChange() && (shown.items.length > 0 || shown.next);
    fill(
      actions,
      checked.size > 0 && h("span.range", `${checked.size} selected`),
      offered && actionsFor(selection),
    );
  }

  const input = h("input.selector", {
    type: "search",
    value: page.params.selector,
    placeholder: "Selector, such as JMSPriority > 4",
    "aria-label": "Selector",
    spellcheck: "false",
  });
  function onsubmit(event) {
    event.preventDefault();
    restart({ selector: input.value.trim() });
  }
  return card(
    [
      h(
        "form.filter",
        { onsubmit },
        input,
        h("button.button", "Filter"),
        button("Refresh", () => reload()),
      ),
      actions,
    ],
    body,
    pager,
  );
}
