import { encode, queryOf } from "./links.js";

/** A request that failed. Its status is 0 if no answer came. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const READ_PATIENCE_MILLIS = 30_000;

export const urlOf = (path, query) => new URL(`api/v1${path}${queryOf(query)}`, location.href);

/** The API's path for a qualified name, such as queue://orders. */
export const pathOf = (destination) =>
  `/${/^(temp-)?queue:/.test(destination) ? "queues" : "topics"}/${encode(destination)}`;

export const get = (path, query) =>
  request(urlOf(path, query), { signal: AbortSignal.timeout(READ_PATIENCE_MILLIS) });

/** The body is an object, a file or nothing. */
export function change(method, path, body, query) {
  return request(urlOf(path, query), {
    method,
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
}

/** For a catch: null in place of a 404. */
export function nullIfAbsent(error) {
  if (error.status === 404) return null;
  throw error;
}

async function request(url, options) {
  let response, text;
  try {
    response = await fetch(url, options);
    text = await response.text();
  } catch {
    throw new ApiError(0, "The broker does not answer.");
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const json = isJson ? JSON.parse(text, keepDigits) : null;
  if (response.ok) return json;
  const done = json?.imported ? ` (${json.imported} imported before that)` : "";
  throw new ApiError(
    response.status,
    (json?.error ?? text.trim()) + done || `Error ${response.status}`,
  );
}

/** A property may be a long, whose last digits a JavaScript number would change. */
function keepDigits(key, value, context) {
  return key === "value" && typeof value === "number" ? (context?.source ?? value) : value;
}
