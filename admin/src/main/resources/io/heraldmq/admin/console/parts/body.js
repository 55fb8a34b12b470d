import { fill, h } from "../lib/dom.js";
import { bytes } from "../lib/format.js";
import { column, table } from "./table.js";
import { badge, button, card, code, empty, facts, notice } from "./widgets.js";

const MOST_HEX_BYTES = 64 * 1024;
const MOST_INDENTS = 20;

/** A line's worth, for a table. */
export function previewOf(body) {
  const text =
    textOf(body) ?? body.url ?? (body.entries && plain({ type: "map", value: body.entries }));
  return text
    ? h("code.line", text)
    : h("span.faint", body.bytes ? `${body.type}, ${bytes(body.bytes)}` : "empty");
}

export function bodyCard(body) {
  const forms = Object.entries(formsOf(body)).filter(([, make]) => make);
  const content = h("div.body");
  const switches = forms.map(([name], i) => button(name, () => choose(i), "small"));
  function choose(chosen) {
    switches.forEach((each, i) => each.setAttribute("aria-pressed", i === chosen));
    fill(
      content,
      forms[chosen]?.[1]() ??
        (!body.truncated && empty("No body", "The message has only headers and properties.")),
    );
  }
  choose(0);
  return card(
    [
      h(
        "h2",
        "Body",
        badge("plain", body.type),
        body.bytes > 0 && badge("plain", bytes(body.bytes)),
      ),
      forms.length > 1 && switches,
    ],
    body.type === "object" &&
      notice(
        "info",
        "A serialized Java object. The broker never deserializes one, so these are its bytes.",
      ),
    body.compressed &&
      notice(
        "info",
        "These bytes are still compressed: the body is damaged, or too large to unpack here.",
      ),
    body.truncated &&
      notice("warn", "The body is too large to show whole. An export of the queue has all of it."),
    content,
  );
}

/** Properties, or the entries of a map. */
export function typedTable(values) {
  const columns = [
    column("Name", null, ([name]) => name, "name"),
    column("Value", null, ([, typed]) => code(plain(typed))),
    column("Type", null, ([, typed]) => h("span.faint", typed.type), "tight"),
  ];
  return table(columns, Object.entries(values), ([name]) => name);
}

function plain({ type, value }) {
  if (type === "list") return `[${value.map(plain).join(", ")}]`;
  if (type !== "map") return String(value ?? null);
  return `{${Object.entries(value)
    .map(([name, typed]) => `${name}: ${plain(typed)}`)
    .join(", ")}}`;
}

function formsOf(body) {
  const text = textOf(body);
  return {
    JSON: text && isJson(text) && (() => h("pre", indented(text))),
    Text: text && (() => h("pre", text)),
    Hex: body.base64 && (() => h("pre.hex", hexOf(bytesOf(body)))),
    Entries: body.entries && (() => typedTable(body.entries)),
    Blob: body.url && (() => facts(["URL", code(body.url)], ["Media type", body.mimeType])),
  };
}

const bytesOf = ({ base64 }) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));

/** Bytes count as text if they are UTF-8 with no control characters. */
function textOf(body) {
  if (body.type !== "bytes" || !body.base64) return body.text;
  const text = new TextDecoder().decode(bytesOf(body), { stream: body.truncated });
  return /[\0-\x08\x0e-\x1f\ufffd]/.test(text) ? null : text;
}

function isJson(text) {
  try {
    return JSON.parse(text) instanceof Object;
  } catch {
    return false;
  }
}

/** Changes only the white space. Parsing it and writing it again would round long numbers. */
function indented(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, MOST_INDENTS))}`;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}

function hexOf(data) {
  const hex = (value, digits) => value.toString(16).padStart(digits, "0");
  const lines = [];
  for (let at = 0; at < Math.min(data.length, MOST_HEX_BYTES); at += 16) {
    const row = [...data.subarray(at, at + 16)];
    const letters = row.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·"));
    lines.push(
      `${hex(at, 4)}  ${row
        .map((byte) => hex(byte, 2))
        .join(" ")
        .padEnd(47)}  ${letters.join("")}`,
    );
  }
  if (data.length > MOST_HEX_BYTES)
    lines.push(`Only the first ${bytes(MOST_HEX_BYTES)} are shown.`);
  return lines.join("\n");
}
