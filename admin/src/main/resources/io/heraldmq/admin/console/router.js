import { h } from "./lib/dom.js";
import { Page } from "./lib/page.js";
import { session } from "./lib/session.js";
import { empty } from "./parts/widgets.js";
import bridges from "./views/bridges.js";
import cluster from "./views/cluster.js";
import connection from "./views/connection.js";
import connections from "./views/connections.js";
import consumers from "./views/consumers.js";
import events from "./views/events.js";
import jobs from "./views/jobs.js";
import message from "./views/message.js";
import overview from "./views/overview.js";
import producers from "./views/producers.js";
import queue from "./views/queue.js";
import queues from "./views/queues.js";
import scheduled from "./views/scheduled.js";
import subscriptions from "./views/subscriptions.js";
import topic from "./views/topic.js";
import topics from "./views/topics.js";
import trace from "./views/trace.js";
import transactions from "./views/transactions.js";

// A view is called with its page and with what stands for each star.
const ROUTES = [
  ["", overview],
  ["queues", queues],
  ["queues/*", queue],
  ["queues/*/messages/*", message],
  ["topics", topics],
  ["topics/*", topic],
  ["subscriptions", subscriptions],
  ["scheduled", scheduled],
  ["connections", connections],
  ["connections/*", connection],
  ["consumers", consumers],
  ["producers", producers],
  ["transactions", transactions],
  ["events", events],
  ["trace", trace],
  ["jobs", jobs],
  ["bridges", bridges],
  ["cluster", cluster],
].map(([path, view]) => [new RegExp(`^${path.replaceAll("*", "([^/]+)")}/?$`), view]);

let page;

/** Shows the view that the address names, in place of the one before. */
export function showPage() {
  page?.close();
  page = new Page(document.querySelector("main"));
  if (session.state === "serving") {
    find(page.path)(page);
  } else if (session.state === "standby") {
    (session.cluster ? cluster : standby)(page);
  }
}

function find(path) {
  const [pattern, view] = ROUTES.find(([each]) => each.test(path)) ?? [];
  if (!view) return missing;
  try {
    const values = pattern.exec(path).slice(1).map(decodeURIComponent);
    return (page) => view(page, ...values);
  } catch {
    return missing;
  }
}

function missing(page) {
  page.show(
    "No such page",
    empty("There is no such page", h("a", { href: "#/" }, "Go to the overview")),
  );
}

function standby(page) {
  page.show(
    "Standing by",
    empty(
      "This broker is not serving",
      "It is starting, waiting for another broker to give up the data folder, or stopping. The console opens here as soon as it serves.",
    ),
  );
}
