import { fill, h } from "../lib/dom.js";
import { button, notice } from "./widgets.js";

export function openDialog(selector, label, ...content) {
  const dialog = h(selector, { "aria-label": label, onclose: () => dialog.remove() }, content);
  // It is about the page that opened it.
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function inform(title, ...content) {
  const close = button("Close", () => dialog.close());
  const dialog = openDialog("dialog.wide", title, h("h2", title), content, h("footer", close));
}

/**
 * A form whose named fields are given to submit. It stays open, with the reason, if that fails.
 * Where it destroys something, the focus starts on Cancel.
 */
export function ask({ title, content, action, destroys, wide, submit }) {
  const error = h("div", { role: "alert" });
  const confirm = h(destroys ? "button.button.destroy" : "button.button.primary", action);
  const cancel = button("Cancel", () => dialog.close());
  const form = h(
    "form",
    { onsubmit },
    h("h2", title),
    content,
    error,
    h("footer", cancel, confirm),
  );
  const dialog = openDialog(wide ? "dialog.wide" : "dialog", title, form);
  if (destroys) cancel.focus();

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (failure) {
      fill(error, notice("bad", failure.message));
      error.scrollIntoView({ block: "nearest" });
    }
    confirm.disabled = false;
  }
}

export function field(label, name, attributes = {}) {
  return h(
    "label.field",
    label,
    h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes }),
  );
}
