import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { destinationHref, traceHref } from "../lib/links.js";
import { poll } from "../lib/poll.js";
import { openDialog } from "./dialog.js";
import { sections } from "./sections.js";

/** A box that finds a view, queue, topic or message by a part of its name. */
export function openJump() {
  const label = "A queue, topic, view or message ID";
  const input = h("input", { placeholder: label, "aria-label": label, spellcheck: "false" });
  const results = h("div.results");
  const dialog = openDialog("dialog.jump", "Jump to", input, results);
  let shownFor;
  let entered = false;

  const search = poll(async () => {
    const text = input.value;
    const found = await find(text.trim());
    shownFor = text;
    fill(
      results,
      found.map(([name, kind, href]) => h("a", { href }, h("span", name), h("small", kind))),
    );
    if (entered) openFirst();
  }, 0);

  // Enter may come before the answer to the last letter.
  function openFirst() {
    entered = shownFor !== input.value;
    if (!entered) results.firstChild?.click();
  }

  input.addEventListener("input", search);
  dialog.addEventListener("click", () => document.activeElement !== input && dialog.close());
  results.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...results.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === input) {
      event.preventDefault();
      openFirst();
    }
  });
}

async function find(text) {
  const views = sections()
    .filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
    .map(({ name, href }) => [name, "View", href]);
  if (!text) return views;
  const named = async (path, kind) => {
    const { items } = await get(path, { search: text, limit: 200 }).catch(() => ({ items: [] }));
    // The shortest name that contains the text is the nearest to it.
    return items
      .sort((a, b) => a.name.length - b.name.length)
      .slice(0, 6)
      .map((each) => [each.name, kind, destinationHref(each.destination)]);
  };
  const [queues, topics] = await Promise.all([
    named("/queues", "Queue"),
    named("/topics", "Topic"),
  ]);
  return [...queues, ...topics, ...views, [text, "Trace this ID", traceHref(text)]];
}
