import { pathOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { ask, field } from "./dialog.js";
import { startJob } from "./job.js";
import { button, code } from "./widgets.js";

// A selection is { ids }, { selector }, or {} for everything.

export function describe({ ids, selector }) {
  if (ids) return plural(ids.length, "message");
  return selector ? ["every message that matches ", code(selector)] : "every message";
}

/** The buttons that act on some messages of a queue. */
export function messageActions(page, queue, selection, { canRetry }) {
  const { ids, selector } = selection;
  const suffix = ids ? "" : selector ? " matching" : " all";

  function offer(verb, sentence, { fields, destroys } = {}) {
    const open = () =>
      ask({
        title: `${verb} messages`,
        content: [
          h("p", `${verb} `, h("strong", describe(selection)), sentence),
          fields?.(),
          !ids &&
            field("At most, from the front", "max", {
              type: "number",
              min: 1,
              placeholder: "No limit",
            }),
        ],
        action: verb,
        destroys,
        submit: ({ to, max }) =>
          startJob(page, `${pathOf(queue)}/${verb.toLowerCase()}`, {
            ...selection,
            to: to?.trim(),
            max: max ? Number(max) : undefined,
          }),
      });
    return button(verb + suffix, open, destroys && "danger");
  }

  const fields = () => field("To the queue", "to", { required: true });
  return [
    canRetry && offer("Retry", ". Each goes back to the queue or subscription that it came from."),
    offer("Move", " to the end of another queue, which is created if need be.", { fields }),
    offer("Copy", " to another queue. Each copy gets a new ID.", { fields }),
    suffix !== " all" && offer("Delete", ". This cannot be undone.", { destroys: true }),
  ];
}
