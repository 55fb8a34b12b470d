import { h, patch } from "./lib/dom.js";
import { session, watchBroker } from "./lib/session.js";
import { listenForKeys } from "./parts/keys.js";
import { drawSidebar } from "./parts/sidebar.js";
import { notice } from "./parts/widgets.js";
import { showPage } from "./router.js";

function drawAlerts() {
  patch(
    document.getElementById("alerts"),
    session.problem &&
      notice("bad", session.problem, " What is shown may be out of date. Trying again…"),
    session.broker?.problems.map((problem) =>
      notice("bad", h("strong", "Producers are held back. "), problem),
    ),
  );
}

let shownFor;
watchBroker(() => {
  drawSidebar();
  drawAlerts();
  // What a page offers depends on whether the broker serves, and on the user's rights.
  const standing = `${session.state} ${session.about?.admin} ${session.cluster != null}`;
  if (standing !== shownFor) {
    shownFor = standing;
    showPage();
  }
});

addEventListener("hashchange", () => {
  showPage();
  drawSidebar();
  document.querySelector("main").focus();
  scrollTo(0, 0);
});
listenForKeys();
