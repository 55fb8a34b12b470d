import { get, nullIfAbsent, pathOf } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { nameOf, qualified } from "../lib/links.js";
import { mayChange } from "../lib/session.js";
import { consumerList, producerList, subscriptionList } from "../parts/clients.js";
import {
  badgesOf,
  charts,
  deleteButton,
  feedOf,
  record,
  resetButton,
  statsOf,
  traceButton,
} from "../parts/destination.js";
import { eventFeed } from "../parts/event-feed.js";
import { fromApi, whose } from "../parts/list.js";
import { sendButton } from "../parts/send.js";
import { empty, heading, menu, tabs } from "../parts/widgets.js";

export default function topic(page, name) {
  const destination = qualified("topic", name);
  const title = nameOf(destination);
  const feed = feedOf(destination);
  const [top, stats] = [h("div"), h("div.stats")];
  let content;

  page.show(title);
  page.load(async () => {
    const view = await get(pathOf(destination)).catch(nullIfAbsent);
    if (!view) {
      return page.show(
        title,
        empty(
          `There is no topic ${title}`,
          "It may have been deleted. ",
          h("a", { href: "#/topics" }, "See all topics"),
        ),
      );
    }
    record(feed, view);
    const actions = mayChange() && [
      sendButton(page, destination),
      menu(
        traceButton(page, view),
        resetButton(page, destination),
        deleteButton(page, "topic", destination),
      ),
    ];
    patch(top, heading(title, { parent: ["Topics", "#/topics"], badges: badgesOf(view), actions }));
    patch(stats, statsOf(view, feed));
    content ??= tabs(page, {
      Subscriptions: () =>
        subscriptionList(page, whose("/subscriptions", "destination", destination, title)),
      Consumers: () => consumerList(page, fromApi("/consumers", { destination })),
      Producers: () => producerList(page, whose("/producers", "destination", destination, title)),
      Charts: () => charts(page, feed),
      Events: () => eventFeed(page, destination),
    });
    if (!top.isConnected) page.show(title, top, stats, content);
  });
}
