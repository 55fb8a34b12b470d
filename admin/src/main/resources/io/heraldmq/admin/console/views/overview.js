import { get } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { bytes, duration, number, plural, rate } from "../lib/format.js";
import { mayChange, session } from "../lib/session.js";
import { chart, depthChart, rateChart } from "../parts/chart.js";
import { oldest } from "../parts/clients.js";
import { nameColumn, resetButton } from "../parts/destination.js";
import { numberColumn, redraw, table } from "../parts/table.js";
import { badge, card, code, empty, facts, heading, stat } from "../parts/widgets.js";

const BYTE_STEPS = Array.from({ length: 50 }, (unused, power) => 2 ** power);

export default function overview(page) {
  const [stats, about, deepest] = [h("div.stats"), h("div"), h("div")];
  const usageChart = (title, lines) =>
    chart(page, session, { title, lines, format: bytes, tick: bytes, steps: BYTE_STEPS });
  page.show(
    "Overview",
    heading("Overview", {
      badges: !mayChange() && badge("plain", "read-only"),
      actions: mayChange() && resetButton(page),
    }),
    stats,
    h(
      "div.pair",
      rateChart(page, session),
      depthChart(page, session),
      usageChart("Disk", [
        { label: "Store", color: "blue", value: ({ store }) => store.usedBytes },
        { label: "Temporary", color: "amber", value: ({ temp }) => temp.usedBytes },
      ]),
      usageChart("Memory", [
        { label: "Messages", color: "violet", value: ({ memory }) => memory.usedBytes },
      ]),
      card(
        [
          h("h2", "Deepest queues"),
          h("a", { href: "#/queues?sort=counts.size&order=desc" }, "All queues"),
        ],
        deepest,
      ),
      card("Broker", about),
    ),
  );

  function draw() {
    patch(stats, statsOf(session.samples.latest));
    patch(about, factsOf(session.about, session.broker));
  }
  draw();
  session.readings.addEventListener("update", draw, { signal: page.signal });

  page.load(async () => {
    const { items } = await get("/queues", { sort: "counts.size", order: "desc", limit: 6 });
    const columns = [
      nameColumn,
      numberColumn("Messages", "counts.size"),
      oldest,
      numberColumn("Consumers", "consumers"),
    ];
    redraw(
      deepest,
      items.length
        ? table(columns, items, (row) => row.destination)
        : empty(
            "No queues yet",
            "Send a first message with ",
            code('herald send orders "hello"'),
            ".",
          ),
    );
  }, 5_000);
}

function statsOf(broker) {
  const usage = (label, { usedBytes, limitBytes, percent }) => {
    const share =
      limitBytes == null ? "Only the disk limits it" : `${percent}% of ${bytes(limitBytes)}`;
    return stat(
      label,
      bytes(usedBytes),
      percent >= 80 ? badge(percent < 100 ? "warn" : "bad", share) : share,
    );
  };
  return [
    stat("Messages", number(broker.messages), `${number(broker.inFlight)} in flight`),
    stat(
      "In",
      broker.rateIn == null ? null : rate(broker.rateIn),
      `${number(broker.enqueued)} in all`,
    ),
    stat(
      "Out",
      broker.rateOut == null ? null : rate(broker.rateOut),
      `${number(broker.dequeued)} in all`,
    ),
    stat("Connections", number(broker.connections), plural(broker.consumers, "consumer")),
    usage("Store", broker.store),
    usage("Memory", broker.memory),
  ];
}

function factsOf(about, broker) {
  return facts(
    ["Name", about.name],
    ["Version", about.version],
    ["Up for", duration(broker.uptimeMillis)],
    [
      "Store",
      about.persistent ? code(about.storeFolder) : "Not persistent: a restart loses every message",
    ],
    ...Object.entries(about.connectors).map(([name, url]) => [name, code(url)]),
  );
}
