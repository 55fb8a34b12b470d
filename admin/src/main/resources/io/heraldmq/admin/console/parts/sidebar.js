import { h, patch } from "../lib/dom.js";
import { short } from "../lib/format.js";
import { mayChange, session } from "../lib/session.js";
import { icon } from "./icons.js";
import { openJump } from "./jump.js";
import { showKeys } from "./keys.js";
import { sections } from "./sections.js";

const NEXT_THEME = { system: "dark", dark: "light", light: "system" };

export function drawSidebar() {
  const { about, cluster, problem, state } = session;
  const groups = Object.groupBy(sections(), ({ group }) => group);
  const [tone, standing] = problem
    ? ["bad", "No answer"]
    : state === "serving"
      ? ["good", "Serving"]
      : ["warn", "Standing by"];
  patch(
    document.getElementById("sidebar"),
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to the page"),
    h(
      "a.brand",
      { href: "#/" },
      h("img", { src: "console/icon.svg", alt: "" }),
      h(
        "span",
        h("strong", "Herald"),
        h(
          "small",
          h(`i.dot.${tone}`, { title: standing }),
          cluster?.node ?? about?.name ?? standing,
        ),
      ),
    ),
    h(
      "button.jump",
      { onclick: openJump, hidden: state !== "serving" },
      icon("search"),
      "Jump to…",
      h("kbd", "Ctrl K"),
    ),
    h(
      "nav",
      { "aria-label": "Views" },
      Object.entries(groups).map(([group, members]) => [
        group && h("h2", group),
        members.map(link),
      ]),
    ),
    h(
      "footer",
      h(
        "button",
        { onclick: switchTheme, id: "theme" },
        icon("theme"),
        `Theme: ${document.documentElement.dataset.theme}`,
      ),
      h("button", { onclick: showKeys }, icon("keys"), "Keys", h("kbd", "?")),
      about?.userName && h("p", about.userName, mayChange() ? " · admin" : " · read-only"),
    ),
  );
}

function link({ name, href, count }) {
  const current =
    session.state !== "serving" || href === `#/${location.hash.split(/[/?]/)[1] ?? ""}`;
  const value = session.broker?.[count];
  return h(
    "a",
    { href, "aria-current": current && "page" },
    icon(name.toLowerCase()),
    name,
    value > 0 && h("small", short(value)),
  );
}

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = NEXT_THEME[dataset.theme];
  localStorage.setItem("herald.theme", dataset.theme);
  dispatchEvent(new Event("themechange"));
  drawSidebar();
}
