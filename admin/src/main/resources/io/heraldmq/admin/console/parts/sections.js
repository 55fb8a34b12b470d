import { session } from "../lib/session.js";

/** The top-level views. The key follows "g", and the count is a field of the broker's reading. */
const SECTIONS = [
  { group: "", name: "Overview", key: "o", href: "#/" },
  { group: "Messages", name: "Queues", key: "q", count: "queues" },
  { group: "Messages", name: "Topics", key: "t", count: "topics" },
  { group: "Messages", name: "Subscriptions", key: "u" },
  { group: "Messages", name: "Scheduled", key: "s", count: "scheduled" },
  { group: "Clients", name: "Connections", key: "c", count: "connections" },
  { group: "Clients", name: "Consumers", key: "n", count: "consumers" },
  { group: "Clients", name: "Producers", key: "p", count: "producers" },
  { group: "Clients", name: "Transactions", key: "x" },
  { group: "Activity", name: "Events", key: "e" },
  { group: "Activity", name: "Trace", key: "r" },
  { group: "Activity", name: "Jobs", key: "j" },
  { group: "Brokers", name: "Bridges", key: "b" },
  { group: "Brokers", name: "Cluster", key: "l" },
].map((section) => ({ href: `#/${section.name.toLowerCase()}`, ...section }));

/** Those that have something to show now. */
export function sections() {
  if (session.state === "serving") return SECTIONS;
  return SECTIONS.filter(({ name }) => name === "Cluster" && session.cluster);
}
