const SVG = "http://www.w3.org/2000/svg";

const PATHS = {
  overview: "M2 10h3.5L8 4l4 12 2.5-6H18",
  queues: "M3 5v10M7 5v10M11 5v10M14.5 7l3 3-3 3",
  topics: "M3 10h14M7 10c4 0 3-6 10-6M7 10c4 0 3 6 10 6",
  subscriptions: "M5 3h10v14l-5-4-5 4z",
  scheduled: "M10 3a7 7 0 100 14 7 7 0 000-14M10 6v4l3 2",
  connections: "M7 2v4M13 2v4M5 6h10v3a5 5 0 01-10 0zM10 14v4",
  consumers: "M10 3v9M6.5 8.5L10 12l3.5-3.5M3 13v4h14v-4",
  producers: "M10 12V3M6.5 6.5L10 3l3.5 3.5M3 13v4h14v-4",
  transactions: "M3 7h13l-3-3M17 13H4l3 3",
  events: "M11 2L4 11h5l-1 7 8-10h-5z",
  trace:
    "M5 3a2 2 0 100 4 2 2 0 000-4M15 13a2 2 0 100 4 2 2 0 000-4M7 5h6a2.5 2.5 0 010 5H7a2.5 2.5 0 000 5h6",
  jobs: "M3 6l1.5 1.5L7 4.5M10 6h7M3 14l1.5 1.5L7 12.5M10 14h7",
  bridges: "M2 13h16M5 5v11M15 5v11M5 6c2 5 8 5 10 0",
  cluster: "M8 2.5h4v4H8zM2.5 13h4v4h-4zM13.5 13h4v4h-4zM10 6.5V10M4.5 13v-3h11v3",
  search: "M9 3.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M13 13l4 4",
  theme: "M16.5 12A7 7 0 018 3.5 7 7 0 1016.5 12",
  keys: "M2 5h16v10H2zM5.5 8.5h.1M8.5 8.5h.1M11.5 8.5h.1M14.5 8.5h.1M7 12h6",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
