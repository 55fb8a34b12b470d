import { h } from "../lib/dom.js";
import { inform } from "./dialog.js";
import { openJump } from "./jump.js";
import { sections } from "./sections.js";

const KEYS = {
  "/": () => document.querySelector("main input[type=search]")?.select(),
  "?": showKeys,
  j: () => stepRow(1),
  k: () => stepRow(-1),
};

export function listenForKeys() {
  let last;
  addEventListener("keydown", (event) => {
    const action = document.querySelector("dialog[open]") ? null : actionFor(event, last);
    last = event.key;
    if (action) {
      event.preventDefault();
      action();
    }
  });
}

function actionFor({ key, ctrlKey, metaKey, altKey, target }, last) {
  if (ctrlKey || metaKey || altKey) return key === "k" && !altKey ? openJump : null;
  if (target.matches("input:not([type=checkbox]), textarea, select"))
    return key === "Escape" ? () => target.blur() : null;
  if (last !== "g") return KEYS[key];
  const section = sections().find((each) => each.key === key);
  return section && (() => (location.hash = section.href));
}

function stepRow(step) {
  const rows = [...document.querySelectorAll("main tbody tr:has(a, button)")];
  const at = rows.indexOf(document.activeElement.closest("tr"));
  rows[Math.max(0, at + step)]?.querySelector("a, button").focus();
}

export function showKeys() {
  const line = (keys, text) =>
    h(
      "li",
      text,
      h(
        "span",
        keys.map((key) => h("kbd", key)),
      ),
    );
  inform(
    "Keys",
    h(
      "ul.keys",
      line(["Ctrl K"], "Jump to anything"),
      line(["/"], "Search this page"),
      line(["j", "k"], "Next and previous row"),
      line(["Esc"], "Leave a field or dialog"),
      sections().map(({ key, name }) => line(["g", key], name)),
    ),
  );
}
