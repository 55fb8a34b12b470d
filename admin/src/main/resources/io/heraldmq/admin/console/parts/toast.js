import { h, patch } from "../lib/dom.js";

const SHOWN_MILLIS = 6_000;

/** A note in the corner, which can be rewritten until it ends. Bad news stays until it is dismissed. */
export function openToast() {
  const text = h("div");
  const toast = h(
    "div.toast",
    text,
    h("button", { "aria-label": "Dismiss", onclick: () => toast.remove() }, "×"),
  );
  document.getElementById("toasts").append(toast);
  return {
    update: (...content) => patch(text, content),
    end(tone, ...content) {
      toast.classList.add(tone);
      patch(text, content);
      if (tone === "good") setTimeout(() => toast.remove(), SHOWN_MILLIS);
    },
  };
}

export const tell = (...content) => openToast().end("good", content);

/** For a change that needs no dialog: says how it went, and shows the result. */
export function report(page, change, success) {
  change.then(
    () => {
      tell(success);
      page.refresh();
    },
    (error) => openToast().end("bad", error.message),
  );
}
