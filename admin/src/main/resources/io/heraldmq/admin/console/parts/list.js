import { get } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { redraw, sorted, table } from "./table.js";
import { card, empty } from "./widgets.js";

const PAGE_ROWS = 50;

/**
 * A live table with its search, order and page in the address. It asks its source for one page:
 * source({ search, sort, order, offset, limit }) gives { total, items }.
 */
export function list(
  page,
  { source, columns, keyOf, sort: usualSort, order: usualOrder = "asc", whenEmpty },
) {
  const body = h("div", h("p.loading", "Loading…"));
  const range = h("span.range");
  const offset = () => Math.max(0, Number.parseInt(page.params.offset) || 0);
  const turn = (text, rows) =>
    h(
      "button.button",
      { disabled: true, onclick: () => go({ offset: Math.max(0, offset() + rows) || null }) },
      text,
    );
  const [previous, next] = [turn("Previous", -PAGE_ROWS), turn("Next", PAGE_ROWS)];

  const reload = page.load(async () => {
    const { search, sort = usualSort } = page.params;
    const order = ["asc", "desc"].find((each) => each === page.params.order) ?? usualOrder;
    const first = offset();
    const { total, items } = await source({ search, sort, order, offset: first, limit: PAGE_ROWS });
    if (first > 0 && first >= total) return go({ offset: null });
    const onSort = (sort, order) => go({ sort, order, offset: null });
    const nothing = search ? empty("Nothing matches", `No row contains “${search}”.`) : whenEmpty;
    redraw(body, items.length ? table(columns, items, keyOf, { sort, order, onSort }) : nothing);
    patch(
      range,
      total > 0 && `${number(first + 1)}–${number(first + items.length)} of ${number(total)}`,
    );
    previous.disabled = first === 0;
    next.disabled = first + items.length >= total;
    previous.hidden = next.hidden = total <= PAGE_ROWS;
  });

  function go(changes) {
    page.set(changes);
    reload();
  }

  const search = searchBox("Search", page.params.search, (text) =>
    go({ search: text, offset: null }),
  );
  return card([search, range, previous, next], body);
}

export function searchBox(label, value, onChange) {
  let timer;
  const oninput = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => onChange(target.value), 120);
  };
  return h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    value,
    spellcheck: "false",
    oninput,
  });
}

/** A source that the broker searches, sorts and pages. */
export const fromApi = (path, filter) => (query) => get(path, { ...query, ...filter });

/** A source for rows that the broker cannot pick out or page by itself. */
export function fromRows(load) {
  return async ({ search, sort, order, offset, limit }) => {
    const contains = (value) =>
      typeof value === "string" && value.toLowerCase().includes(search.toLowerCase());
    const found = (await load()).filter((row) => !search || Object.values(row).some(contains));
    return { total: found.length, items: sorted(found, sort, order).slice(offset, offset + limit) };
  };
}

/** A source for the rows of a list whose field is exactly this value. The search must find them all. */
export function whose(path, field, value, search = value) {
  return fromRows(async () => {
    const { items } = await get(path, { search, limit: Number.MAX_SAFE_INTEGER });
    return items.filter((row) => row[field] === value);
  });
}
