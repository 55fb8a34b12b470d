const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

export const number = (value) => WHOLE.format(value);

export const short = (value) => SHORT.format(value);

export const rate = (value) => `${value > 0 && value < 10 ? value.toFixed(1) : number(value)}/s`;

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function bytes(value) {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  const scaled = value / 1024 ** power;
  return `${Number(scaled.toFixed(scaled < 100 ? 1 : 0))} ${BYTE_UNITS[power]}`;
}

export function duration(millis) {
  const seconds = Math.floor(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const and = (rest, unit) => (rest ? ` ${rest} ${unit}` : "");
  if (hours >= 24) return `${Math.floor(hours / 24)} d${and(hours % 24, "h")}`;
  if (hours > 0) return `${hours} h${and(minutes % 60, "min")}`;
  if (minutes > 0) return `${minutes} min${and(seconds % 60, "s")}`;
  return seconds > 0 ? `${seconds} s` : `${Math.max(0, Math.round(millis))} ms`;
}

const padded = (value, digits = 2) => String(value).padStart(digits, "0");

/** Like the other times, in the browser's time zone. */
export function clock(millis) {
  const at = new Date(millis);
  return [at.getHours(), at.getMinutes(), at.getSeconds()].map((part) => padded(part)).join(":");
}

export function dateTime(millis) {
  const at = new Date(millis);
  // A client may put any long in a header.
  if (Number.isNaN(at.getTime())) return String(millis);
  return `${at.getFullYear()}-${padded(at.getMonth() + 1)}-${padded(at.getDate())} ${clock(millis)}`;
}

export const exactTime = (millis) => `${dateTime(millis)}.${padded(millis % 1000, 3)}`;

/** NO_CONSUMER becomes "No consumer". */
export const words = (name) =>
  name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
