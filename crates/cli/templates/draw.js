/* exported element, shape, stroke, figure */
// Small helpers. Names from the report only ever become text nodes.

/** @type {(parent: Element, tag: string, text?: string) => HTMLElement} */
function element(parent, tag, text = "") {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

/** @type {(parent: Element, tag: string, attributes?: object, text?: string) => SVGElement} */
function shape(parent, tag, attributes = {}, text = "") {
  // The parser knows SVG's namespace, so the page need not spell out its address.
  const holder = document.createElement("div");
  holder.innerHTML = tag === "svg" ? "<svg></svg>" : "";
  const made = holder.firstChild ?? document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** The look of a setup's lines. @type {(setup: number) => object} */
function stroke(setup) {
  const dashes = ["none", "7 4", "2 3", "10 3 2 3", "14 6"];
  return {
    class: "line",
    style: `stroke: var(--series-${setup % 4})`,
    "stroke-dasharray": dashes[setup % dashes.length],
  };
}

/** @type {(number: number) => string} */
function figure(number) {
  return String(Math.abs(number) >= 1000 ? Math.round(number) : Number(number.toPrecision(4)));
}
