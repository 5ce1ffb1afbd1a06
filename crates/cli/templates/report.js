/* global byId, element, swatch, Plots, ScenePlayer, entryOf */
// Joins the parts. What is shown stands in the address, so Back, a reload and a link all keep it.

/** The headlines that are shown at first. */
const UNFOLDED = 5;

/** @type {ReportData} */
const report = JSON.parse(byId("data", HTMLScriptElement).text);
const caseMenu = byId("case", HTMLSelectElement);
/** @type {{ index: number, plots: Plots, scene: ScenePlayer | null } | null} */
let shown = null;
let choices = new URLSearchParams(location.hash.slice(1));

/** @returns {Span | null} */
function chosenRange() {
  const [from, to] = ["from", "to"].map((name) => Number(choices.get(name)));
  return from < to ? [from, to] : null;
}

function show() {
  caseMenu.value = choices.get("case") ?? "";
  if (caseMenu.selectedIndex < 0)
    caseMenu.selectedIndex = report.headlines.find(Boolean)?.case ?? 0;
  const index = caseMenu.selectedIndex;
  if (shown?.index !== index) {
    shown?.plots.destroy();
    shown?.scene?.pause();
    const { verdict, stepping, motion } = report.cases[index];
    byId("case-verdict", HTMLElement).textContent = verdict;
    byId("scene", HTMLElement).hidden = !motion;
    const names = report.headlines.flatMap((it) => (it?.case === index ? it.bodies : []));
    shown = {
      index,
      plots: new Plots(report.setups, report.steppings[stepping], zoom),
      scene: motion && new ScenePlayer(report.setups, report.scenes[motion.scene], motion, names),
    };
  }
  shown.scene?.draw(choices.get("bodies"), choices.get("view"));
  shown.plots.draw(chosenRange());
}

/** Shows `next`, as a new entry of the history. @type {(next: Record<string, string>) => void} */
function go(next) {
  choices = new URLSearchParams(next);
  show();
  history.pushState(null, "", `#${choices}`);
}

/** A zoom is no entry of its own, or Back would take dozens of presses. @param {Span | null} range */
function zoom(range) {
  ["from", "to"].forEach((name, side) => {
    if (range) choices.set(name, range[side].toFixed(6));
    else choices.delete(name);
  });
  shown?.plots.draw(range);
  history.replaceState(null, "", `#${choices}`);
}

report.cases.forEach(({ name }, index) => caseMenu.add(new Option(name, String(index))));
report.setups.forEach((label, setup) => {
  const entry = element(byId("legend", HTMLElement), "li");
  swatch(entry, setup);
  entry.append(label);
});
document.querySelectorAll("#answer ol > li").forEach((item, index) => {
  const headline = report.headlines[index];
  if (!headline) return;
  const button = element(item, "button", { type: "button", textContent: "Show it" });
  button.onclick = () => {
    const [body] = headline.bodies;
    go({ case: String(headline.case), ...(body === undefined ? {} : { bodies: entryOf(body) }) });
    const isBelowTheScene = body === undefined && shown?.scene;
    byId(isBelowTheScene ? "frames" : "viewer", HTMLElement).scrollIntoView();
  };
});

/** Folds the lesser headlines away, or a phone would have screens of them before the first plot. */
function foldHeadlines() {
  const list = document.querySelector("#answer ol");
  const lesser = [...(list?.children ?? [])].slice(UNFOLDED);
  if (!list || lesser.length < 2) return;
  const button = document.createElement("button");
  button.textContent = `Show ${lesser.length} lesser differences`;
  list.after(button);
  for (const item of lesser) item.toggleAttribute("hidden", true);
  button.onclick = () => {
    for (const item of lesser) item.removeAttribute("hidden");
    button.remove();
  };
}
foldHeadlines();

caseMenu.onchange = () => go({ case: caseMenu.value });
const bodyMenu = byId("bodies", HTMLSelectElement);
bodyMenu.onchange = () => go({ ...Object.fromEntries(choices), bodies: bodyMenu.value });
for (const button of byId("views", HTMLElement).querySelectorAll("button")) {
  button.onclick = () => go({ ...Object.fromEntries(choices), view: button.value });
}
addEventListener("hashchange", () => {
  choices = new URLSearchParams(location.hash.slice(1));
  show();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);

const viewer = byId("viewer", HTMLElement);
viewer.hidden = false;
show();
let drawnWidth = viewer.clientWidth;
new ResizeObserver(() => {
  if (viewer.clientWidth === drawnWidth) return;
  drawnWidth = viewer.clientWidth;
  requestAnimationFrame(show);
}).observe(viewer);
