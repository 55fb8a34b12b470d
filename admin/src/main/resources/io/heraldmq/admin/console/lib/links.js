// The addresses of the console's views.

export const encode = (text) => encodeURIComponent(text.toWellFormed());

/** Leaves out what has no value. */
export function queryOf(values = {}) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const nameOf = (destination) => destination.slice(destination.indexOf("://") + 3);

export const qualified = (kind, name) =>
  /^(temp-)?(queue|topic):\/\//.test(name) ? name : `${kind}://${name}`;

export function destinationHref(destination) {
  const kind = /^(temp-)?queue:/.test(destination) ? "queue" : "topic";
  const name = nameOf(destination);
  return `#/${kind}s/${encode(qualified(kind, name) === destination ? name : destination)}`;
}

/** From is where the page that had the message began, which spares a search from the front. */
export const messageHref = (queue, id, from) =>
  `${destinationHref(queue)}/messages/${encode(id)}${queryOf({ from })}`;

export const connectionHref = (id) => `#/connections/${encode(id)}`;

export const traceHref = (id) => `#/trace${queryOf({ id })}`;
