import { change, get } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { duration, number } from "../lib/format.js";
import { encode, queryOf } from "../lib/links.js";
import { mayChange, millisSince } from "../lib/session.js";
import { connectionBadges, consumerList, producerList } from "../parts/clients.js";
import { ask } from "../parts/dialog.js";
import { whose } from "../parts/list.js";
import { tell } from "../parts/toast.js";
import { button, card, code, empty, facts, heading, tabs } from "../parts/widgets.js";

export default function connection(page, id) {
  const top = h("div");
  const eventsLink = (text) => h("a", { href: `#/events${queryOf({ search: id })}` }, text);
  let content;

  page.show(id);
  page.load(async () => {
    const view = (await get("/connections", { search: id })).items.find((each) => each.id === id);
    if (!view)
      return page.show(
        id,
        empty("This connection is not open", eventsLink("Its events say how it ended")),
      );
    const title = view.clientId || id;
    const actions =
      mayChange() && button("Close connection", () => close(page, id, title), "danger");
    patch(
      top,
      heading(title, {
        parent: ["Connections", "#/connections"],
        badges: connectionBadges(view),
        actions,
      }),
      card(
        null,
        facts(
          ["Connection ID", code(id)],
          ["User", view.userName],
          ["Address", code(view.remoteAddress)],
          ["Connected for", duration(millisSince(view.connectedMillis))],
          ["Unacknowledged", number(view.unacknowledged)],
          ["History", eventsLink("Its events")],
        ),
      ),
    );
    content ??= tabs(page, {
      Consumers: () => consumerList(page, whose("/consumers", "connectionId", id)),
      Producers: () => producerList(page, whose("/producers", "connectionId", id)),
    });
    if (!top.isConnected) page.show(title, top, content);
  });
}

function close(page, id, title) {
  ask({
    title: `Close the connection of ${title}?`,
    content: h(
      "p",
      "Its unacknowledged messages go back, and its open transactions roll back. A failover client reconnects.",
    ),
    action: "Close connection",
    destroys: true,
    async submit() {
      await change("DELETE", `/connections/${encode(id)}`);
      tell(`Closed the connection of ${title}.`);
      page.leaveFor("#/connections");
    },
  });
}
