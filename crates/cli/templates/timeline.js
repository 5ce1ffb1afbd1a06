/* global readPoints, clamp */
/* exported Timeline */
// The runs of one case on one axis of real time.

/**
 * @typedef {object} Stop A place for the cursor: a stretch of time in which no run starts a frame.
 * @property {number} start
 * @property {number} end
 * @property {Point[]} points What each setup is at.
 */

/** Frames that are narrower than this many pixels cannot be told apart, and become a band. */
const NARROWEST_FRAME = 3;
/** The width, in pixels, over which a band gives the extremes. */
const BAND_SLICE = 6;

class Timeline {
  /** @param {Stepping} stepping */
  constructor({ runs: rows, first }) {
    const runs = rows.map(readPoints);
    /** @type {Stop[]} */
    this.stops = [];
    // On a display each engine has frames of its own, so the runs' ends must be merged.
    const next = runs.map(() => 0);
    while (runs.every((run, setup) => next[setup] < run.length)) {
      const points = runs.map((run, setup) => run[next[setup]]);
      const end = Math.min(...points.map((point) => point.end));
      this.stops.push({ start: this.stops.at(-1)?.end ?? 0, end, points });
      points.forEach((point, setup) => (next[setup] += Number(point.end === end)));
    }
    this.end = this.stops.at(-1)?.end || 1;
    this.sharesFrames = runs.every((run) => run.length === this.stops.length);

    const marked = this.stops.findIndex((stop) => stop.points[0].frames[0] === first?.frame);
    /** The stop of the first difference. */
    this.marked = marked < 0 ? null : marked;
    const longest = this.stops.map(({ points }) =>
      Math.max(...points.map((it) => (it.frames[0] === it.frames[1] && it.duration?.[1]) || 0)),
    );
    this.longestDuration = longest.reduce((a, b) => Math.max(a, b), 0);
    /** The stop of the longest frame. Rounding to microseconds must not choose among equal ones. */
    this.longest = longest.findIndex((duration) => duration > this.longestDuration - 1.5e-6);
  }

  /** The index of the stop that holds `time`. @param {number} time */
  stopAt(time) {
    const found = this.stops.findIndex((stop) => stop.end > time);
    return found < 0 ? this.stops.length - 1 : found;
  }

  /**
   * A range of `width` seconds that starts as near to `start` as the run allows.
   * @param {number} start
   * @param {number} width
   * @returns {Span}
   */
  range(start, width) {
    const kept = Math.min(Math.max(width, 0.01), this.end);
    const from = clamp(start, 0, this.end - kept);
    return [from, kept === this.end ? kept : from + kept];
  }

  /**
   * The stops in `range`. One that is wide enough to see stands alone, and the others in groups.
   * @param {Span} range
   * @param {number} pixels
   */
  slices([from, to], pixels) {
    const pixel = (to - from) / pixels;
    /** @type {Stop[][]} */
    const slices = [];
    let isOpen = false;
    for (const stop of this.stops.filter((it) => it.end >= from && it.start <= to)) {
      const isNarrow = stop.end - stop.start < NARROWEST_FRAME * pixel;
      if (!isOpen || !isNarrow) slices.push([]);
      const slice = slices[slices.length - 1];
      slice.push(stop);
      isOpen = isNarrow && stop.end - slice[0].start < BAND_SLICE * pixel;
    }
    return slices;
  }
}
