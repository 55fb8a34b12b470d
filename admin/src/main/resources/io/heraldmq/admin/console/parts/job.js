import { change, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { nameOf } from "../lib/links.js";
import { openToast, report } from "./toast.js";
import { button } from "./widgets.js";

const DONE = {
  move: "Moved",
  copy: "Copied",
  retry: "Retried",
  delete: "Deleted",
  purge: "Purged",
  unschedule: "Deleted",
};

/** Resolves once the job has begun. A note then follows it to its end, on whichever page. */
export async function startJob(page, path, body) {
  const job = await change("POST", path, body, { wait: 300 });
  follow(page, job).then(() => page.refresh());
}

async function follow(page, job) {
  const toast = openToast();
  try {
    while (job.state === "RUNNING") {
      toast.update(h("p", `${outcomeOf(job)} so far`), progressOf(job), cancelButton(page, job));
      job = await get(`/jobs/${job.id}`, { wait: 500 });
    }
  } catch (error) {
    return toast.end("bad", `The job's progress is not known. ${error.message}`);
  }
  const reason =
    job.action === "retry" ? "in flight, or with nowhere to go back to" : "in flight to a consumer";
  toast.end(
    job.state === "FAILED" ? "bad" : job.skipped ? "warn" : "good",
    `${outcomeOf(job)}.`,
    job.skipped > 0 && ` Skipped ${number(job.skipped)}: ${reason}.`,
    job.state === "CANCELLED" && " Cancelled there.",
    job.error && ` Then it failed: ${job.error}`,
  );
}

function outcomeOf({ action, changed, target }) {
  return `${DONE[action]} ${plural(changed, "message")}${target ? ` to ${nameOf(target)}` : ""}`;
}

export const progressOf = (job) => h("progress", { max: job.total, value: job.scanned });

export function cancelButton(page, job) {
  return button(
    "Cancel",
    () => report(page, change("POST", `/jobs/${job.id}/cancel`), "Asked the job to stop."),
    "small",
  );
}
