import { change, pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nameOf, traceHref } from "../lib/links.js";
import { session } from "../lib/session.js";
import { ask, field } from "./dialog.js";
import { tell } from "./toast.js";
import { button } from "./widgets.js";

const PROPERTY_TYPES = ["string", "int", "long", "double", "boolean", "float", "short", "byte"];

export const sendButton = (page, destination) =>
  button("Send message", () => openSend(page, destination), "primary");

function openSend(page, destination) {
  const properties = h("div");
  const addProperty = () => properties.appendChild(propertyRow()).firstChild.focus();
  const whole = { type: "number", min: 0 };
  ask({
    title: `Send to ${nameOf(destination)}`,
    wide: true,
    action: "Send",
    content: [
      h("label.field", "Body", h("textarea", { name: "text", rows: 7, spellcheck: "false" })),
      h(
        "div.fields",
        h(
          "label.field",
          "Sent as",
          h(
            "select",
            { name: "bodyType" },
            h("option", { value: "text" }, "Text"),
            h("option", { value: "bytes" }, "Bytes (UTF-8)"),
          ),
        ),
        h(
          "label.field",
          "Delivery",
          h(
            "select",
            { name: "persistent" },
            h("option", { value: "yes" }, "Persistent"),
            h("option", { value: "" }, "Non-persistent"),
          ),
        ),
        field("Priority", "priority", { ...whole, max: 9, value: 4, required: true }),
        field("Time to live (ms)", "timeToLive", { ...whole, placeholder: "For ever" }),
        field("Correlation ID", "correlationId"),
        field("Reply to", "replyTo"),
        field("Type", "type"),
        field("Group", "groupId"),
        session.about.scheduler && field("Delay (ms)", "delay", whole),
      ),
      properties,
      button("Add property", addProperty, "small"),
    ],
    async submit(form) {
      const { id } = await change(
        "POST",
        `${pathOf(destination)}/messages`,
        messageOf(form, properties),
      );
      tell("Sent ", h("a", { href: traceHref(id) }, id));
      page.refresh();
    },
  });
}

function propertyRow() {
  const row = h(
    "div.property",
    h("input", { placeholder: "Name", "aria-label": "Property name", required: true }),
    h(
      "select",
      { "aria-label": "Property type" },
      PROPERTY_TYPES.map((type) => h("option", type)),
    ),
    h("input", { placeholder: "Value", "aria-label": "Property value" }),
    button("Remove", () => row.remove()),
  );
  return row;
}

function messageOf(form, propertyRows) {
  const properties = [...propertyRows.children].map(({ children: [name, type, value] }) => [
    name.value,
    { type: type.value, value: value.value },
  ]);
  if (form.delay) properties.push(["AMQ_SCHEDULED_DELAY", { type: "long", value: form.delay }]);
  const headers = ["correlationId", "replyTo", "type", "groupId"].filter((name) => form[name]);
  return {
    ...Object.fromEntries(headers.map((name) => [name, form[name]])),
    persistent: Boolean(form.persistent),
    priority: Number(form.priority),
    timeToLive: Number(form.timeToLive),
    properties: Object.fromEntries(properties),
    body: { type: form.bodyType, text: form.text },
  };
}
