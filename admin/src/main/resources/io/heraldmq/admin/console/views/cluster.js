import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { session } from "../lib/session.js";
import { column, numberColumn, redraw, table } from "../parts/table.js";
import { badge, card, code, empty, heading, notice, stat } from "../parts/widgets.js";

const TONES = { leader: "good", follower: "plain", joining: "info", leaving: "warn", down: "bad" };

export default function cluster(page) {
  const content = h("div");
  const draw = () => redraw(content, session.cluster ? clusterOf(session.cluster) : single());
  page.show("Cluster", content);
  draw();
  session.readings.addEventListener("update", draw, { signal: page.signal });
}

function single() {
  return [
    heading("Cluster"),
    card(
      null,
      empty(
        "This is a single broker",
        "On a node of a cluster, this page shows the members, who leads, how far each copy lags, and the shards.",
      ),
    ),
  ];
}

function clusterOf(view) {
  const { available, settled, nodes, groups, shards } = view;
  const led = groups.filter(({ leader }) => leader);
  const lags = groups.flatMap(({ copies }) => copies.map(({ lag }) => lag ?? 0));
  const health = !available
    ? badge("bad", "unavailable")
    : settled
      ? badge("good", "healthy")
      : badge("warn", "not settled");
  return [
    heading("Cluster", { badges: health }),
    h(
      "div",
      session.state === "standby" && signpost(view),
      !available &&
        notice(
          "bad",
          "A group has no leader. Its messages are out of reach until most of its copies are up.",
        ),
      available &&
        !settled &&
        notice(
          "warn",
          "Every group has a leader, but a copy is down or is not yet where it belongs.",
        ),
    ),
    h(
      "div.stats",
      stat(
        "This node",
        view.node,
        session.state === "standby" ? "Points to the leader" : "Serves the console",
      ),
      stat("Members up", `${nodes.filter(({ up }) => up).length} of ${nodes.length}`),
      stat("Groups with a leader", `${led.length} of ${groups.length}`),
      stat("Greatest lag", number(Math.max(0, ...lags)), "Log entries behind a leader"),
    ),
    card(
      "Members",
      table(memberColumns(view), nodes, ({ name }) => name),
    ),
    card(
      "Groups",
      table(groupColumns(view), groups, (group) => group.number),
    ),
    shards.length > 0 &&
      card(
        "Shards",
        table(shardColumns(view), shards, ({ queue, group }) => `${group} ${queue}`),
      ),
  ];
}

/** Leads on to the view that was asked for, in the console of group 0's leader, which has the API. */
function signpost({ node, nodes, groups }) {
  const leader = nodes.find(({ name }) => name === groups[0].leader && name !== node);
  return notice(
    "info",
    h("strong", `${node} does not lead${groups.length > 1 ? " group 0" : ""}, `),
    "so it has no queues or clients to show. ",
    leader
      ? (consoleLink(leader, `Open the console of ${leader.name}, which leads`, location.hash) ??
          `${leader.name} leads, but has no HTTP port.`)
      : "No other node leads now.",
  );
}

function consoleLink({ httpUrl }, text, hash = "") {
  return /^https?:\/\//.test(httpUrl) ? h("a", { href: httpUrl + hash }, text) : null;
}

function memberColumns({ node, groups }) {
  const leads = ({ name }) =>
    groups.filter(({ leader }) => leader === name).map((group) => `group ${group.number}`);
  return [
    column("Node", null, ({ name }) => [name, name === node && h("small", "This node")], "tight"),
    column("State", null, ({ up, retired, problem }) => [
      up ? badge("good", "up") : badge("bad", "down"),
      retired && badge("warn", "retired"),
      h("small", problem),
    ]),
    column("Leads", null, (member) => leads(member).join(", ") || null),
    column("Cluster address", null, ({ address }) => code(address), "tight"),
    column(
      "Clients connect to",
      null,
      ({ urls }) => (urls.length ? urls.map((url) => h("div", code(url))) : null),
      "tight",
    ),
    column("Console", null, (member) => consoleLink(member, member.httpUrl), "tight"),
  ];
}

function groupColumns({ nodes }) {
  const copyOn =
    (name) =>
    ({ copies }) => {
      const copy = copies.find(({ node }) => node === name);
      return (
        copy && [
          badge(TONES[copy.state], copy.state),
          copy.lag != null &&
            copy.state !== "leader" &&
            h("span.faint", ` lag ${number(copy.lag)}`),
        ]
      );
    };
  return [
    column("Group", "number"),
    column("Leader", null, ({ leader }) => leader ?? badge("bad", "none")),
    column("Term", "term"),
    ...nodes.map(({ name }) => column(name, null, copyOn(name), "tight")),
  ];
}

function shardColumns({ groups }) {
  return [
    column("Queue", "queue", undefined, "name"),
    column("Group", "group"),
    column("Leader", null, (shard) => groups.find((group) => group.number === shard.group)?.leader),
    numberColumn("Messages", "messages"),
  ];
}
