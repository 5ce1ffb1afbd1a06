/* global element, shape, stroke, figure, drawPlots, drawScene */
// Joins the controls to the plots and the scene.

const byId = (id) => document.getElementById(id);
const { setups, cases } = JSON.parse(byId("data").textContent);
const [chooser, scrubber, playButton] = ["case", "scrubber", "play"].map(byId);
const chosen = () => cases[chooser.selectedIndex];
let showSample = () => {};
let animation = 0;

/** @type {() => void} */
function showCase() {
  const { verdict, scene } = chosen();
  byId("case-verdict").textContent = verdict;
  drawPlots(byId("plots"), setups, chosen());
  byId("scene").hidden = !scene?.times.length;
  pause();
  if (byId("scene").hidden) return;
  showSample = drawScene(byId("views"), setups, scene);
  scrubber.max = scene.times.length - 1;
  scrubTo(scene.times.length - 1);
}

/** @type {(sample: number) => void} */
function scrubTo(sample) {
  scrubber.value = sample;
  byId("clock").value = `${figure(chosen().scene.times[sample])} s`;
  showSample(sample);
}

/** @type {() => void} */
function play() {
  const { times } = chosen().scene;
  const from = scrubber.value === scrubber.max ? 0 : times[scrubber.valueAsNumber];
  const started = performance.now();
  const advance = (now) => {
    const sample = times.findIndex((time) => time >= from + (now - started) / 1000);
    scrubTo(sample < 0 ? times.length - 1 : sample);
    if (sample < 0) pause();
    else animation = requestAnimationFrame(advance);
  };
  playButton.textContent = "Pause";
  animation = requestAnimationFrame(advance);
}

/** @type {() => void} */
function pause() {
  cancelAnimationFrame(animation);
  animation = 0;
  playButton.textContent = "Play";
}

setups.forEach((label, setup) => {
  const entry = element(byId("legend"), "span");
  const sample = shape(entry, "svg", { width: 36, height: 10, "aria-hidden": true });
  shape(sample, "path", { ...stroke(setup), d: "M0,5H32" });
  entry.append(label);
});
for (const { name } of cases) element(chooser, "option", name);
// The page opens on the case in which the clocks part the most.
chooser.selectedIndex = cases.reduce((best, it, at) => (it.gap > cases[best].gap ? at : best), 0);
chooser.addEventListener("change", showCase);
playButton.addEventListener("click", () => (animation ? pause() : play()));
scrubber.addEventListener("input", () => {
  pause();
  scrubTo(scrubber.valueAsNumber);
});
addEventListener("resize", () => drawPlots(byId("plots"), setups, chosen()));
showCase();
