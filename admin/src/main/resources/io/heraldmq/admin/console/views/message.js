import { get, nullIfAbsent, pathOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { destinationHref, encode, nameOf, qualified } from "../lib/links.js";
import { mayChange } from "../lib/session.js";
import { messageActions } from "../parts/message-actions.js";
import { messageDetails } from "../parts/message-details.js";
import { trail } from "../parts/trail.js";
import { badge, heading, notice } from "../parts/widgets.js";

export default function message(page, name, id) {
  const queue = qualified("queue", name);
  const parent = [nameOf(queue), destinationHref(queue)];
  const [details, trace] = [
    h("div", heading(id, { parent }), h("p.loading", "Loading…")),
    h("div"),
  ];
  page.show(id, details, trace);

  page.load(async () => {
    const found = await find(queue, id, page.params.from).catch((error) => {
      fill(details, heading(id, { parent }));
      return nullIfAbsent(error);
    });
    if (!found)
      return details.append(
        notice("info", `This message is not in ${parent[0]} now. Its trace has what is on record.`),
      );
    const canRetry = "dlqDeliveryFailureCause" in found.properties;
    const actions = mayChange() && messageActions(page, queue, { ids: [id] }, { canRetry });
    fill(
      details,
      heading(id, { parent, badges: found.inFlight && badge("info", "in flight"), actions }),
      messageDetails(found),
    );
  }, 0);
  page.load(async () => fill(trace, trail(await get("/trace", { id }))), 0);
}

/** A search from the front takes long in a deep queue, so it first looks where the link says. */
async function find(queue, id, from) {
  const path = `${pathOf(queue)}/messages`;
  if (from) {
    const selector = `JMSMessageID = '${id.replaceAll("'", "''")}'`;
    const [near] = (await get(path, { from, selector, limit: 1, bodyLimit: 16 * 1024 })).items;
    if (near && !near.body.truncated) return near;
  }
  return get(`${path}/${encode(id)}`);
}
