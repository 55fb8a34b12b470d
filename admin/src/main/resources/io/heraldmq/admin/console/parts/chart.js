import { h, patch } from "../lib/dom.js";
import { clock, number, rate, short } from "../lib/format.js";
import uPlot from "../uplot/uPlot.esm.js";
import { card } from "./widgets.js";

const HEIGHT = 140;
const LEAST_SECONDS = 60;

/**
 * A live chart of Samples, redrawn on each "update" event of its feed. A line is
 * { label, color, value(sample) }, and the legend shows the values under the pointer or the latest.
 */
export function chart(page, { samples, readings }, { title, lines, format, tick = short, steps }) {
  const swatches = lines.map(({ color }) => h(`i.dot.${color}`));
  const values = lines.map(() => h("b"));
  const area = h("div.plot", { role: "img", "aria-label": `Chart: ${title}` });
  const legend = h(
    "div.legend",
    lines.map(({ label }, i) => h("span", swatches[i], label, values[i])),
  );
  // A canvas knows nothing of the style sheet, so the colors are read from elements at each drawing.
  const colorOf = (element) => getComputedStyle(element).color;
  const axis = {
    stroke: () => colorOf(area),
    font: "11px system-ui, sans-serif",
    ticks: { show: false },
    grid: { stroke: () => getComputedStyle(area).borderTopColor, width: 1 },
  };
  const data = () => [
    samples.items.map(({ timeMillis }) => timeMillis / 1000),
    ...lines.map(({ value }) => samples.items.map(value)),
  ];

  function showValues({ cursor, data }) {
    values.forEach((element, i) => {
      const value = data[i + 1].at(cursor.idx ?? -1);
      patch(element, value == null ? "–" : format(value));
    });
  }

  const options = {
    height: HEIGHT,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { range: (plot, first, last) => [Math.min(first, last - LEAST_SECONDS), last] },
      y: { range: (plot, least, most) => [0, Math.max(4, most * 1.15)] },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 26,
        space: 90,
        values: (plot, at) => at.map((seconds) => clock(seconds * 1000)),
      },
      {
        ...axis,
        size: 62,
        space: 28,
        incrs: steps,
        values: (plot, at) => at.map((value) => tick(value)),
      },
    ],
    series: [
      {},
      ...swatches.map((swatch) => ({
        width: 1.75,
        points: { show: false },
        stroke: () => colorOf(swatch),
        fill: () => colorOf(swatch).replace("rgb(", "rgba(").replace(")", ", 0.09)"),
      })),
    ],
    hooks: { setCursor: [showValues], draw: [showValues] },
  };

  let plot;
  const sizes = new ResizeObserver(() => {
    plot ??= new uPlot({ ...options, width: area.clientWidth }, data(), area);
    plot.setSize({ width: area.clientWidth, height: HEIGHT });
  });
  sizes.observe(area);
  const { signal } = page;
  readings.addEventListener("update", () => plot?.setData(data()), { signal });
  addEventListener("themechange", () => plot?.redraw(), { signal });
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    plot?.destroy();
  });
  return card([h("h2", title), legend], area);
}

export function rateChart(page, feed) {
  return chart(page, feed, {
    title: "Message rate",
    format: rate,
    lines: [
      { label: "In", color: "blue", value: (sample) => sample.rateIn },
      { label: "Out", color: "green", value: (sample) => sample.rateOut },
    ],
  });
}

export function depthChart(page, feed) {
  return chart(page, feed, {
    title: "Depth",
    format: number,
    lines: [
      { label: "Messages", color: "amber", value: (sample) => sample.messages },
      { label: "In flight", color: "violet", value: (sample) => sample.inFlight },
    ],
  });
}
