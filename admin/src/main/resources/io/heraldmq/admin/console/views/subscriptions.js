import { change } from "../lib/api.js";
import { mayChange } from "../lib/session.js";
import { subscriptionList } from "../parts/clients.js";
import { ask, field } from "../parts/dialog.js";
import { fromApi } from "../parts/list.js";
import { button, heading } from "../parts/widgets.js";

export default function subscriptions(page) {
  const required = { required: true };
  const create = () =>
    ask({
      title: "New durable subscription",
      content: [
        field("Topic", "topic", required),
        field("Client ID", "clientId", required),
        field("Name", "name", required),
        field("Selector", "selector", { placeholder: "Every message" }),
      ],
      action: "Create",
      async submit(form) {
        await change("POST", "/subscriptions", { ...form, selector: form.selector || undefined });
        page.refresh();
      },
    });
  page.show(
    "Subscriptions",
    heading("Subscriptions", {
      actions: mayChange() && button("New subscription", create, "primary"),
    }),
    subscriptionList(page, fromApi("/subscriptions")),
  );
}
