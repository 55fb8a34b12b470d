import { h } from "../lib/dom.js";
import { exactTime } from "../lib/format.js";
import { traceHref } from "../lib/links.js";
import { bodyCard, typedTable } from "./body.js";
import { card, code, destinationLink, facts, notice } from "./widgets.js";

export function messageDetails(message) {
  const when = (millis) => (millis ? exactTime(millis) : null);
  const traced = (id) => id && h("a", { href: traceHref(id) }, code(id));
  const cause = message.properties.dlqDeliveryFailureCause?.value;
  const headers = facts(
    ["Message ID", traced(message.id)],
    ["Correlation ID", traced(message.correlationId)],
    ["Destination", destinationLink(message.destination)],
    ["Came from", destinationLink(message.originalDestination)],
    ["Reply to", destinationLink(message.replyTo)],
    ["Type", message.type],
    ["Group", message.groupId && `${message.groupId}, number ${message.groupSequence}`],
    ["User", message.userId],
    ["Delivery", message.persistent ? "Persistent" : "Non-persistent"],
    ["Priority", message.priority],
    ["Sent", when(message.timestamp)],
    ["Arrived", when(message.arrivedMillis)],
    ["Due", when(message.dueMillis)],
    ["Expires", when(message.expiration) ?? "Never"],
    ["Redeliveries", message.redeliveryCount],
    ["Brokers passed", message.brokerPath?.join(", ")],
  );
  const hasProperties = Object.keys(message.properties).length > 0;
  return [
    cause && notice("bad", h("strong", "Dead letter. "), String(cause)),
    h(
      "div.split",
      h(
        "div",
        bodyCard(message.body),
        hasProperties && card("Properties", typedTable(message.properties)),
      ),
      card("Headers", headers),
    ),
  ];
}
