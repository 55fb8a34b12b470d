import { fill, h, patch } from "./dom.js";
import { queryOf } from "./links.js";
import { poll, POLL_MILLIS } from "./poll.js";

/** One showing of a view: its place, the parameters in its address, and the loading that ends with it. */
export class Page {
  #main;
  #lifetime = new AbortController();
  #loaders = [];
  #errors = new Map();
  #errorBox = h("div");

  constructor(main) {
    const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
    this.path = path;
    this.params = Object.fromEntries(new URLSearchParams(query));
    this.#main = main;
    fill(main);
  }

  get signal() {
    return this.#lifetime.signal;
  }

  show(title, ...content) {
    if (this.signal.aborted) return;
    document.title = `${title} · Herald`;
    fill(this.#main, this.#errorBox, content);
  }

  /** Loads now, after each rest (0 for never) and on refresh. Its failure shows until it succeeds. */
  load(step, restMillis = POLL_MILLIS) {
    const attempt = async () => {
      try {
        await step();
        this.#errors.delete(step);
      } catch (error) {
        if (error.status === undefined) throw error;
        // The whole console already says when the broker is away.
        if (error.status > 0 || !restMillis) this.#errors.set(step, error.message);
      }
      const messages = [...new Set(this.#errors.values())];
      patch(
        this.#errorBox,
        messages.map((message) => h("p.notice.bad", { role: "alert" }, message)),
      );
    };
    const again = poll(attempt, restMillis, this.signal);
    this.#loaders.push(again);
    return again;
  }

  refresh() {
    this.#loaders.forEach((again) => again());
  }

  /** Changes parameters in the address, with no new entry in the browser's history. */
  set(changes) {
    Object.assign(this.params, changes);
    if (!this.signal.aborted)
      history.replaceState(null, "", `#/${this.path}${queryOf(this.params)}`);
  }

  /** Moves on to another view, unless the user has left this one. */
  leaveFor(href) {
    if (!this.signal.aborted) location.hash = href;
  }

  close() {
    this.#lifetime.abort();
  }
}
