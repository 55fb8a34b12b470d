// Sends and receives through Herald's Ajax interface.

const RETRY_MILLIS = 2000;
const SESSION_GONE = 410;

function bodyOf(response) {
  return response.getAttribute("encoding") === "base64"
    ? Uint8Array.from(atob(response.textContent), (letter) => letter.charCodeAt(0))
    : response.textContent;
}

export class AjaxClient {
  #url;
  #headers = {};
  #onError;
  #listeners = new Map();
  #polling = false;
  #clientId = crypto.getRandomValues(new Uint32Array(4)).join("-");

  /** With no url, it talks to the broker that served this file. */
  constructor({ url = new URL("../amq", import.meta.url), user, password, onError } = {}) {
    this.#url = new URL(url, location.href);
    this.#onError = onError ?? console.error;
    if (user !== undefined) {
      const bytes = new TextEncoder().encode(`${user}:${password}`);
      this.#headers.Authorization = `Basic ${btoa(String.fromCharCode(...bytes))}`;
    }
  }

  /** Resolves once the broker has the message on disk. */
  async send(destination, text) {
    await this.#command("send", destination, text);
  }

  /**
   * Calls onMessage(body, destination) for each message, and listens again after an outage. A body
   * that is not text is a Uint8Array.
   */
  async listen(destination, onMessage, { selector } = {}) {
    const id = this.#idOf(destination) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
    // A poll that is under way may bring a message before the broker has answered.
    this.#listeners.set(id, { destination, onMessage, selector });
    try {
      await this.#command("listen", destination, id, selector);
    } catch (error) {
      this.#listeners.delete(id);
      throw error;
    }
    this.#pollWhileListening();
  }

  async unlisten(destination) {
    const id = this.#idOf(destination);
    await this.#command("unlisten", destination, "");
    this.#listeners.delete(id);
  }

  #idOf(destination) {
    return [...this.#listeners].find(([, each]) => each.destination === destination)?.[0];
  }

  async #pollWhileListening() {
    if (this.#polling) return;
    this.#polling = true;
    let inDoubt = false;
    while (this.#listeners.size > 0) {
      try {
        if (inDoubt) await this.#listenAgain();
        inDoubt = false;
        this.#dispatch(await this.#request({ resume: true }, {}));
      } catch (error) {
        inDoubt = true;
        if (error.status !== SESSION_GONE) {
          this.#onError(error);
          await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
        }
      }
    }
    this.#polling = false;
  }

  async #listenAgain() {
    for (const [id, { destination, selector }] of this.#listeners) {
      await this.#command("listen", destination, id, selector);
    }
  }

  #dispatch(xml) {
    const parsed = new DOMParser().parseFromString(xml, "text/xml");
    for (const response of parsed.querySelectorAll("response")) {
      const listener = this.#listeners.get(response.getAttribute("id"));
      try {
        listener?.onMessage(bodyOf(response), response.getAttribute("destination"));
      } catch (error) {
        // The others of this batch are acknowledged too, and must still be handed over.
        this.#onError(error);
      }
    }
  }

  #command(type, destination, message, selector) {
    const body = new URLSearchParams({ destination, message, type });
    return this.#request({}, { method: "POST", body, headers: selector ? { selector } : {} });
  }

  async #request(query, options) {
    const url = new URL(this.#url);
    url.search = new URLSearchParams({ ...query, clientId: this.#clientId });
    const headers = { ...this.#headers, ...options.headers };
    const response = await fetch(url, { ...options, headers });
    const text = await response.text();
    if (!response.ok) throw Object.assign(new Error(text.trim()), { status: response.status });
    return text;
  }
}
