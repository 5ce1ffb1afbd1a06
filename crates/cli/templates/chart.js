/* global uPlot, element, swatch, figure, colourOf, DASHES */
/* exported QUANTITIES, Chart */
// One quantity over real time, for one or more setups, with what each of them reads.

/**
 * @typedef {object} Quantity
 * @property {string} title
 * @property {(point: Point) => Span | null} span What is plotted.
 * @property {(point: Point) => string} text What is read out.
 * @property {number} leastTop The axis reaches at least this high.
 * @property {number} height In pixels.
 * @property {boolean} [isCount] It is a whole number, and no time.
 * @property {boolean} [isClock] It grows all along, so it is a line and never a band.
 */

/** @type {(span: number[], decimals?: number) => string} */
const spanText = (span, decimals) =>
  [...new Set(span.map((value) => figure(value, decimals)))].join(" to ");

/** In milliseconds, unless `longest` is a second or more. @type {(span: number[], longest?: number) => string} */
function timeText(span, longest = Math.max(...span)) {
  if (longest >= 1) return `${spanText(span, 3)} s`;
  return `${spanText(span.map((seconds) => seconds * 1000))} ms`;
}

/** @satisfies {Record<string, Quantity>} */
const QUANTITIES = {
  duration: {
    title: "Frame time",
    span: (point) => point.duration,
    text: ({ duration }) => (duration ? timeText(duration) : "not valid"),
    leastTop: 0.001,
    height: 100,
  },
  steps: {
    title: "Steps per frame",
    span: (point) => point.steps,
    text: ({ steps }) => `${spanText(steps)} ${steps[1] === 1 ? "step" : "steps"}`,
    leastTop: 2,
    height: 70,
    isCount: true,
  },
  backlog: {
    title: "Backlog: time not yet simulated",
    span: (point) => point.backlog,
    text: (point) => timeText(point.backlog),
    leastTop: 0.02,
    height: 120,
  },
  simulated: {
    title: "Simulated time",
    span: (point) => point.simulated,
    text: (point) => `${figure(point.simulated[1], 3)} s`,
    leastTop: 0,
    height: 140,
    isClock: true,
  },
};

class Chart {
  /**
   * @param {HTMLElement} parent
   * @param {Quantity} quantity
   * @param {{ setup: number, label: string | null }[]} lines One with no label stands for all.
   * @param {{ hasTimeAxis: boolean, onSelect: (range: Span) => void }} options
   */
  constructor(parent, quantity, lines, { hasTimeAxis, onSelect }) {
    this.quantity = quantity;
    this.setups = lines.map((line) => line.setup);
    /** @type {{ x: Span, y: Span }} */
    this.ranges = { x: [0, 1], y: [0, 1] };
    const readout = element(parent, "ul", { className: "readout" });
    this.readings = lines.map(({ setup, label }) => {
      const entry = element(readout, "li");
      if (label !== null) swatch(entry, setup);
      entry.append(`${label ?? "Every setup"}: `);
      return element(entry, "span");
    });

    // A canvas knows no CSS variables, so each colour is looked up whenever it is drawn.
    /** @type {(variable: string, opacity?: string) => () => string} */
    const paint = (variable, opacity) => () =>
      getComputedStyle(parent).getPropertyValue(variable) + (opacity ?? "");
    const colours = lines.map((line) => (line.label === null ? "--faint" : colourOf(line.setup)));
    const axis = {
      stroke: paint("--faint"),
      font: "12px system-ui, sans-serif",
      grid: { stroke: paint("--rule"), width: 1 },
      ticks: { show: false },
    };
    /** @type {(setup: number, line: number) => uPlot.Series} */
    const edge = (setup, line) => ({
      stroke: paint(colours[line]),
      width: 1.5,
      dash: lines.length > 1 ? DASHES[setup % DASHES.length].map((it) => it * uPlot.pxRatio) : [],
      points: { show: false },
      pxAlign: !quantity.isClock,
      spanGaps: quantity.isClock,
      // A value holds for the frame that ends at its time.
      paths: quantity.isClock ? uPlot.paths.linear?.() : uPlot.paths.stepped?.({ align: -1 }),
    });
    /** @type {uPlot.Options} */
    const options = {
      width: parent.clientWidth,
      height: quantity.height + (hasTimeAxis ? 24 : 0),
      padding: [8, 38, hasTimeAxis ? 0 : 8, 0],
      legend: { show: false },
      scales: { x: { time: false, range: () => this.ranges.x }, y: { range: () => this.ranges.y } },
      axes: [
        {
          ...axis,
          size: hasTimeAxis ? 24 : 0,
          space: 85,
          values: (_, times) => times.map((time) => (hasTimeAxis ? `${figure(time, 3)} s` : "")),
        },
        {
          ...axis,
          size: 68,
          space: 17,
          values: (_, values) => values.map((value) => this.axisText(value)),
        },
      ],
      // Each line has an upper and a lower edge, which are one where frames stand alone.
      series: [{}, ...this.setups.flatMap((setup, line) => [edge(setup, line), edge(setup, line)])],
      bands: colours.map((colour, line) => ({
        series: [2 * line + 1, 2 * line + 2],
        fill: paint(colour, "40"),
      })),
      // uPlot's own cursor only selects, as ours must also follow keys and fingers.
      cursor: {
        x: false,
        y: false,
        points: { show: false },
        drag: { setScale: false, dist: 5 },
        bind: { dblclick: () => null },
      },
      hooks: {
        setSelect: [
          (plot) => {
            const { left, width } = plot.select;
            plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
            if (width > 0) onSelect([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
          },
        ],
      },
    };
    this.plot = new uPlot(options, undefined, parent);
    this.area = this.plot.over;
    Object.assign(this.area, { tabIndex: 0, role: "slider", ariaLabel: quantity.title });
    this.marker = element(this.area, "div", { className: "marker" });
    this.cursor = element(this.area, "div", { className: "cursor" });
  }

  /** @param {number} value */
  axisText(value) {
    if (this.quantity.isCount) return value % 1 === 0 ? String(value) : "";
    // Zoomed in late in a long run, the axis has no room for both the digits and the unit.
    const text = timeText([value], this.ranges.y[1]);
    return text.length > 8 ? figure(value, 2) : text;
  }

  /**
   * The extremes of `setups` in `slices`, from which the chart's axis is chosen.
   * @param {Stop[][]} slices
   * @param {number[]} setups
   */
  spanOf(slices, setups) {
    let low = Infinity;
    let high = -Infinity;
    for (const stop of slices.flat()) {
      for (const setup of setups) {
        const [least, most] = this.quantity.span(stop.points[setup]) ?? [low, high];
        low = Math.min(low, least);
        high = Math.max(high, most);
      }
    }
    return low <= high ? [low, high] : null;
  }

  /**
   * @param {Stop[][]} slices
   * @param {Span} range
   * @param {number} width
   */
  draw(slices, range, width) {
    const { isClock, leastTop } = this.quantity;
    const ends = slices.map((slice) => slice[slice.length - 1]);
    const edges = this.setups.flatMap((setup) => {
      if (isClock) {
        // A frame that another engine's frames divide has its time only at its own end.
        const isOwn = (/** @type {Stop} */ stop, /** @type {number} */ at) =>
          stop.points[setup] !== ends[at + 1]?.points[setup];
        const line = ends.map((it, at) => (isOwn(it, at) ? it.points[setup].simulated[1] : null));
        const start = slices[0]?.[0].points[setup].simulated[0];
        return [[start, ...line], Array(line.length + 1).fill(null)];
      }
      const spans = slices.map((slice) => this.spanOf([slice], [setup]));
      return [1, 0].map((side) => [spans[0], ...spans].map((span) => span?.[side] ?? null));
    });
    // The charts of one quantity share their axis, so that they can be compared.
    const [low, high] = this.spanOf(slices, [...(ends[0]?.points.keys() ?? [])]) ?? [0, 0];
    this.ranges = {
      x: range,
      y: isClock
        ? [low, Math.max(high, low + 0.01)]
        : [Math.min(low, 0), Math.max(high * 1.05, leastTop)],
    };
    if (width !== this.plot.width) this.plot.setSize({ width, height: this.plot.height });
    this.plot.setData([[slices[0]?.[0].start ?? 0, ...ends.map((stop) => stop.end)], ...edges]);
  }

  /**
   * Reads out `stop`, and lays the marker and the cursor over the frames that they stand for.
   * @param {Stop} stop
   * @param {{ marker: Stop | null, cursor: Stop | null }} places
   */
  read(stop, { marker, cursor }) {
    this.setups.forEach((setup, line) => {
      const point = stop.points[setup];
      // The toolbar tells of a group of frames: a line that wrapped would move the plot below it.
      const frame = point.frames[0] === point.frames[1] ? ` (frame ${point.frames[0]})` : "";
      this.readings[line].textContent = this.quantity.text(point) + frame;
    });
    this.area.ariaValueNow = String(stop.points[0].frames[0]);
    this.area.ariaValueText = this.readings.map((it) => it.parentElement?.textContent).join(", ");
    this.cover(this.marker, marker);
    this.cover(this.cursor, cursor);
  }

  /**
   * @param {HTMLElement} overlay
   * @param {Stop | null} stop
   */
  cover(overlay, stop) {
    const [from, to] = this.ranges.x;
    overlay.hidden = !stop || stop.end < from || stop.start > to;
    if (!stop) return;
    overlay.style.left = `${(100 * Math.max(stop.start - from, 0)) / (to - from)}%`;
    overlay.style.right = `${(100 * Math.max(to - stop.end, 0)) / (to - from)}%`;
  }
}
