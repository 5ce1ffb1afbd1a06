/* exported byId, element, shape, DASHES, colourOf, lookOf, swatch, figure, clamp */
// Small helpers. Names from the report only ever become text nodes.

/** Each setup's lines have a pattern of their own, for readers who cannot tell the colours apart. */
const DASHES = [[], [6, 3], [2, 3], [10, 3, 2, 3], [14, 6]];

/** @type {<T extends Element>(id: string, kind: new () => T) => T} */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @type {(parent: Element, tag: string, attributes?: object, text?: string) => Element} */
function shape(parent, tag, attributes = {}, text = "") {
  const made = document.createElementNS(byId("stage", SVGSVGElement).namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** The CSS variable that holds a setup's colour. @type {(setup: number) => string} */
function colourOf(setup) {
  return `--series-${setup % 4}`;
}

/** The attributes of a setup's lines in SVG. @type {(setup: number) => object} */
function lookOf(setup) {
  const dashes = DASHES[setup % DASHES.length].join(" ") || "none";
  return { style: `color: var(${colourOf(setup)})`, "stroke-dasharray": dashes };
}

/** Adds a sample of a setup's line. @type {(parent: Element, setup: number) => void} */
function swatch(parent, setup) {
  const sample = shape(parent, "svg", { class: "swatch", "aria-hidden": true });
  shape(sample, "path", { ...lookOf(setup), d: "M0,5H24" });
}

/** At most `decimals` decimals, with no zeros at the end. @type {(value: number, decimals?: number) => string} */
function figure(value, decimals = 2) {
  return String(Number(value.toFixed(decimals)));
}

/** @type {(value: number, low: number, high: number) => number} */
function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
