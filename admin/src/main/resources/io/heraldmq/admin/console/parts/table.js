import { h, patch } from "../lib/dom.js";
import { count, none } from "./widgets.js";

// A column is { title, cell(row), field, style }. It can be sorted if it names a field, such as
// "counts.size". Its style is a class: number, tight (no wrapping) or name.

export const valueAt = (row, field) => field.split(".").reduce((value, name) => value?.[name], row);

export const column = (title, field, cell = (row) => valueAt(row, field), style = "") => ({
  title,
  field,
  cell,
  style,
});

export const numberColumn = (title, field, cell = (row) => count(valueAt(row, field))) =>
  column(title, field, cell, "number");

/** Sorting is { sort, order, onSort(sort, order) }. Without it, the rows stay as they come. */
export function table(columns, rows, keyOf, sorting) {
  const shown = columns.filter(Boolean);
  const cell = (row, { cell, style }) => h(`td.${style}`, cell(row) ?? none());
  return h(
    "div.scroller",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          shown.map((each) => head(each, sorting)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            { "data-key": keyOf(row) },
            shown.map((each) => cell(row, each)),
          ),
        ),
      ),
    ),
  );
}

/** Redraws a table. The keyboard's focus follows its row. */
export function redraw(parent, ...content) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.closest("tr")?.dataset.key;
  const field = focused?.dataset.field;
  patch(parent, content);
  if (focused && !focused.isConnected) {
    const row = [...parent.querySelectorAll("tbody tr")].find((each) => each.dataset.key === key);
    (row?.querySelector("a, button") ?? parent.querySelector(`[data-field="${field}"]`))?.focus({
      preventScroll: true,
    });
  }
}

function head({ title, field, style }, sorting) {
  if (!field || !sorting) return h(`th.${style}`, title);
  const order = sorting.sort === field ? sorting.order : null;
  const next = order ? { asc: "desc", desc: "asc" }[order] : style === "number" ? "desc" : "asc";
  return h(
    `th.${style}`,
    { "aria-sort": order && `${order}ending` },
    h("button", { "data-field": field, onclick: () => sorting.onSort(field, next) }, title),
  );
}

export function sorted(rows, field, order) {
  if (!field) return rows;
  const compare = (a, b) =>
    typeof a === "string" || typeof b === "string"
      ? String(a ?? "").localeCompare(b ?? "")
      : (a ?? 0) - (b ?? 0);
  return rows.toSorted(
    (a, b) => (order === "desc" ? -1 : 1) * compare(valueAt(a, field), valueAt(b, field)),
  );
}
