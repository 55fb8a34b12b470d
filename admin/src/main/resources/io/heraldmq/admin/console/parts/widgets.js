// Small pieces that many views share. A tone is good, warn, bad, info or plain.
import { h } from "../lib/dom.js";
import { dateTime, exactTime, number } from "../lib/format.js";
import { connectionHref, destinationHref, nameOf } from "../lib/links.js";

export const button = (text, onclick, style = "") =>
  h(`button.button.${style}`, { type: "button", onclick }, text);

export const badge = (tone, text) => h(`span.badge.${tone}`, text);

export const notice = (tone, ...content) => h(`p.notice.${tone}`, content);

export const empty = (title, ...advice) => h("div.empty", h("h3", title), h("p", advice));

export const none = () => h("span.faint", "–");

export const count = (value) => (value ? number(value) : h("span.faint", "0"));

export const time = (millis) => h("time", { title: exactTime(millis) }, dateTime(millis));

export const code = (text) => (text == null ? null : h("code", text));

/** The parent is the [text, href] of the view above this one. */
export function heading(title, { parent, badges, actions } = {}) {
  return h(
    "header.heading",
    h(
      "div",
      parent && h("a.parent", { href: parent[1] }, parent[0]),
      h("div.title", h("h1", title), badges),
    ),
    h("div.actions", actions),
  );
}

export const card = (title, ...content) =>
  h(
    "section.card",
    title && h("header", typeof title === "string" ? h("h2", title) : title),
    content,
  );

export const stat = (label, value, note) =>
  h("div.stat", h("span", label), h("strong", value ?? none()), h("small", note));

/** Pairs of a name and a value. Those with no value are left out. */
export function facts(...pairs) {
  return h(
    "dl.facts",
    pairs
      .filter(([, value]) => value != null && value !== false)
      .map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

/** A composite or wildcard has no page. */
export function destinationLink(destination) {
  if (!destination) return null;
  const name = nameOf(destination);
  const kind = destination.slice(0, destination.indexOf(":"));
  return [
    /,|(^|\.)[*>](\.|$)/.test(name) ? name : h("a", { href: destinationHref(destination) }, name),
    kind !== "queue" && badge("plain", kind),
  ];
}

export const clientLink = (connectionId, clientId) =>
  connectionId
    ? h("a", { href: connectionHref(connectionId) }, clientId || connectionId)
    : clientId;

/** A button that opens more of them. A page has one at most. */
export function menu(...buttons) {
  const id = "more";
  const list = h("div.menu", { id, popover: true, onclick: () => list.hidePopover() }, buttons);
  const place = ({ currentTarget }) => {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    // Not on the menu itself, which the next redraw would then take for a changed one, and close.
    document.body.style.setProperty("--menu-top", `${bottom + scrollY + 4}px`);
    document.body.style.setProperty("--menu-right", `${right + scrollX}px`);
  };
  return [h("button.button", { popovertarget: id, onclick: place }, "More ▾"), list];
}

/** Links to the parts of a view, and the part that the address names. Each is made by a function. */
export function tabs(page, parts) {
  const names = Object.keys(parts);
  const current = names.find((name) => name.toLowerCase() === page.params.tab) ?? names[0];
  const link = (name) =>
    h(
      "a",
      {
        href: `#/${page.path}?tab=${name.toLowerCase()}`,
        "aria-current": name === current && "page",
      },
      name,
    );
  return [h("nav.tabs", { "aria-label": "Parts" }, names.map(link)), parts[current]()];
}
