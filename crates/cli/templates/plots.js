/* global element, shape, stroke, figure */
/* exported drawPlots */
// A case over real time. A point may stand for many frames; it then holds their extremes.

const MARGIN = { left: 48, right: 12, top: 20, bottom: 24 };

/** @type {(parent: Element, setups: string[], shown: object) => void} */
function drawPlots(parent, setups, shown) {
  parent.replaceChildren();
  const range = (run, at) =>
    run.fewest[at] === run.most[at] ? run.most[at] : `${run.fewest[at]} to ${run.most[at]}`;
  const seconds = (key) => (run, at) => `${figure(run[key][at])} s`;
  const plots = [
    { title: "Steps per frame", key: "most", describe: range, lanes: true },
    { title: "Simulated time (s)", key: "simulated", describe: seconds("simulated") },
    { title: "Backlog (s)", key: "backlog", describe: seconds("backlog") },
  ];
  for (const plot of plots) drawPlot(parent, setups, shown, plot);
}

/** Round values from `low` to `high`. @type {(low: number, high: number, most: number) => number[]} */
function ticks(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const gap = [1, 2, 5, 10].map((it) => it * power).find((it) => (high - low) / it <= most);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, at) => (first + at) * gap);
}

/** @type {(parent: Element, setups: string[], shown: object, plot: object) => void} */
function drawPlot(parent, setups, shown, plot) {
  const { runs, first } = shown;
  const holder = element(parent, "figure");
  element(holder, "figcaption", plot.title);
  // Steps are drawn one setup above the other, since their lines would hide each other.
  const [lanes, laneHeight, laneGap] = plot.lanes ? [runs.length, 60, 22] : [1, 150, 0];
  const width = parent.clientWidth;
  const bottom = MARGIN.top + lanes * (laneHeight + laneGap);
  const size = { width, height: bottom + MARGIN.bottom, role: "img", "aria-label": plot.title };
  const svg = shape(holder, "svg", size);

  const end = Math.max(...runs.map((run) => run.time.at(-1) ?? 0)) || 1;
  const values = runs.flatMap((run) => run[plot.key]);
  const floor = { most: 2, simulated: end, backlog: 0.02 }[plot.key];
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), floor);
  const plotWidth = width - MARGIN.left - MARGIN.right;
  const x = (time) => MARGIN.left + (time / end) * plotWidth;
  const y = (value, lane) =>
    MARGIN.top + (lane + 1) * (laneHeight + laneGap) - ((value - low) / (high - low)) * laneHeight;
  const across = { x1: x(0), x2: x(end) };
  const down = (time) => ({ x1: x(time), x2: x(time), y1: MARGIN.top - 4, y2: bottom });

  for (let lane = 0; lane < lanes; lane++) {
    for (const tick of ticks(low, high, plot.lanes ? 2 : 4)) {
      shape(svg, "line", { class: "grid", ...across, y1: y(tick, lane), y2: y(tick, lane) });
      shape(svg, "text", { x: x(0) - 6, y: y(tick, lane) + 4, "text-anchor": "end" }, figure(tick));
    }
    if (plot.lanes) shape(svg, "text", { x: x(0) + 6, y: y(high, lane) - 6 }, setups[lane]);
  }
  for (const tick of ticks(0, end, Math.max(width / 90, 2))) {
    const anchor = x(tick) > width - 30 ? "end" : "middle";
    shape(svg, "text", { x: x(tick), y: bottom + 17, "text-anchor": anchor }, `${figure(tick)} s`);
  }
  if (plot.key === "simulated") {
    shape(svg, "line", { class: "cursor", ...across, y1: y(0, 0), y2: y(end, 0) });
    shape(svg, "text", { x: x(end), y: y(end, 0) - 4, "text-anchor": "end" }, "real time");
  }
  runs.forEach((run, setup) => {
    const points = run.time.map((time, at) => {
      if (!plot.lanes) return `${at ? "L" : "M"}${x(time)},${y(run[plot.key][at], 0)}`;
      const [fewest, most] = [y(run.fewest[at], setup), y(run.most[at], setup)];
      return `${at ? "" : `M${x(0)},${most}`}V${fewest}V${most}H${x(time)}`;
    });
    const solid = plot.lanes ? { "stroke-dasharray": "none" } : {};
    shape(svg, "path", { ...stroke(setup), ...solid, d: points.join("") });
  });
  if (first) {
    const left = x(first.time) < width / 2;
    const place = { x: x(first.time) + (left ? 4 : -4), y: 12 };
    shape(svg, "line", { class: "marker", ...down(first.time) });
    const label = `first difference: frame ${first.frame}`;
    shape(svg, "text", { ...place, "text-anchor": left ? "start" : "end" }, label);
  }

  const cursor = shape(svg, "line", { class: "cursor", visibility: "hidden" });
  const tip = Object.assign(element(holder, "div"), { className: "tip", hidden: true });
  const point = (event) => {
    const offset = event.clientX - svg.getBoundingClientRect().left;
    const time = Math.min(Math.max((offset - MARGIN.left) / plotWidth, 0), 1) * end;
    const lines = runs.map((run, setup) => `${setups[setup]}: ${reading(run, time, plot)}`);
    tip.textContent = [`At ${figure(time)} s`, ...lines].join("\n");
    tip.style.inset = offset < width / 2 ? "2.5rem 0 auto auto" : `2.5rem auto auto ${x(0)}px`;
    tip.hidden = false;
    const place = { ...down(time), visibility: "visible" };
    for (const [name, value] of Object.entries(place)) cursor.setAttribute(name, value);
  };
  svg.addEventListener("pointermove", point);
  svg.addEventListener("pointerdown", point);
  svg.addEventListener("pointerleave", (event) => {
    // A finger leaves as soon as it lifts, and the values should stay.
    if (event.pointerType === "touch") return;
    tip.hidden = true;
    cursor.setAttribute("visibility", "hidden");
  });
}

/** The value of the point that holds `time`. @type {(run: object, time: number, plot: object) => string} */
function reading(run, time, plot) {
  const found = run.time.findIndex((end) => end >= time);
  const at = found < 0 ? run.time.length - 1 : found;
  const from = at * run.framesPerPoint;
  const to = Math.min(from + run.framesPerPoint, run.frames) - 1;
  return `${plot.describe(run, at)} (${from === to ? `frame ${from}` : `frames ${from} to ${to}`})`;
}
