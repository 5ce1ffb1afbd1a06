/* global byId, element, swatch, figure, distance, angle, VIEWS, Camera, Framing, Stage */
/* exported ScenePlayer, entryOf */
// The scene of one case, with its menus, its clock and its figures.

/** The entries of the menu of bodies that are no single body. */
const [DIFFERING, EVERYTHING] = ["most", "all"];

/** The menu's entry for one body. @type {(name: string) => string} */
const entryOf = (name) => `body:${name}`;

class ScenePlayer {
  /**
   * @param {string[]} setups
   * @param {Scene} scene
   * @param {Motion} motion
   * @param {string[]} subjects The names of the bodies that a headline speaks of.
   */
  constructor(setups, scene, motion, subjects) {
    this.setups = setups;
    this.scene = scene;
    this.times = [0, ...motion.times];
    this.framing = new Framing(scene, motion);
    this.differing = this.framing.differingMost(subjects);
    /** @type {Stage | null} */
    this.stage = null;
    this.animation = 0;

    this.menu = byId("bodies", HTMLSelectElement);
    this.menu.replaceChildren(
      new Option("the bodies that differ most", DIFFERING),
      new Option("the whole scene", EVERYTHING),
      ...this.framing.movers.map(({ body }) => new Option(body.name, entryOf(body.name))),
    );
    this.scrubber = byId("scrubber", HTMLInputElement);
    this.scrubber.max = String(this.times.length - 1);
    this.scrubber.oninput = () => {
      this.pause();
      this.drawSample();
    };
    this.playButton = byId("play", HTMLButtonElement);
    this.playButton.onclick = () => (this.animation ? this.pause() : this.play());
    byId("views", HTMLElement).hidden = scene.planar;
    byId("omitted", HTMLElement).textContent = this.omissions().join(" ");
  }

  /** What the picture leaves out. */
  omissions() {
    const { moving, missing, simplified } = this.scene;
    const { movers } = this.framing;
    const fallen = movers.filter((mover) => mover.fallsAway).map((mover) => mover.body.name);
    const more = fallen.length > 3 ? ` and ${fallen.length - 3} more` : "";
    return [
      moving === 0 && "No body of this scene can move.",
      movers.length < moving &&
        `Only ${movers.length} of the ${moving} moving bodies are drawn: those that differ most.`,
      missing > 0 && `Colliders that are not drawn, to keep the page small: ${missing}.`,
      simplified && "Large meshes are drawn simplified.",
      fallen.length > 0 &&
        `The view does not follow what falls out of the world: ${fallen.slice(0, 3).join(", ")}${more}.`,
    ].filter(Boolean);
  }

  /**
   * @param {string | null} bodies An entry of the menu.
   * @param {string | null} wanted A view's name. Anything else gives the best view.
   */
  draw(bodies, wanted) {
    const { framing, menu, scene } = this;
    menu.value = bodies ?? DIFFERING;
    if (menu.selectedIndex < 0) menu.value = DIFFERING;
    const one = framing.movers.find(({ body }) => entryOf(body.name) === menu.value);
    const framed = one ? [one] : this.differing;
    // Other bodies are farthest apart at another time, but a new view keeps the time.
    if (framed[0] !== this.stage?.framed[0] || !this.stage) {
      this.scrubber.valueAsNumber = framing.bestSample(framed);
    }
    const isWhole = menu.value === EVERYTHING;
    const bounds = framing.bounds(isWhole ? framing.movers : framed, isWhole || !framed.length);
    const isKnown = !scene.planar && Object.hasOwn(VIEWS, wanted ?? "");
    const view = isKnown ? /** @type {ViewName} */ (wanted) : framing.bestView(bounds);
    for (const button of byId("views", HTMLElement).querySelectorAll("button")) {
      button.ariaPressed = String(button.value === view);
    }
    const { width, height } = byId("stage", SVGSVGElement).getBoundingClientRect();
    this.stage = new Stage(
      scene,
      framing.movers,
      framed,
      new Camera(view, bounds, [width, height]),
    );
    this.drawSample();
  }

  drawSample() {
    const sample = this.scrubber.valueAsNumber;
    const time = `${figure(this.times[sample])} s`;
    byId("clock", HTMLElement).textContent = time;
    this.scrubber.ariaValueText = time;
    this.stage?.draw(sample);

    const list = byId("positions", HTMLElement);
    list.replaceChildren();
    for (const { body, tracks } of this.stage?.framed ?? []) {
      const poses = tracks.map((track) => track[sample]);
      const row = element(list, "ul", { className: "readout" });
      const head = element(row, "li");
      element(head, "b", { textContent: body.name });
      head.append(`: ${gapText(poses)}`);
      poses.forEach((pose, setup) => {
        const entry = element(row, "li");
        swatch(entry, setup);
        const place = pose.slice(0, this.scene.planar ? 2 : 3).map((part) => figure(part));
        entry.append(`${this.setups[setup]}: ${place.join(", ")}`);
      });
    }
  }

  play() {
    const { scrubber, times } = this;
    const from = scrubber.value === scrubber.max ? 0 : times[scrubber.valueAsNumber];
    const started = performance.now();
    const advance = () => {
      const now = from + (performance.now() - started) / 1000;
      scrubber.valueAsNumber = times.findLastIndex((time) => time <= now);
      this.drawSample();
      if (scrubber.value === scrubber.max) this.pause();
      else this.animation = requestAnimationFrame(advance);
    };
    this.playButton.textContent = "Pause";
    advance();
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    this.playButton.textContent = "Play";
  }
}

/** How far the other poses are from the first. @type {(poses: Pose[]) => string} */
function gapText(poses) {
  const metres = Math.max(...poses.map((pose) => distance(pose, poses[0])));
  const degrees = (Math.max(...poses.map((pose) => angle(pose, poses[0]))) * 180) / Math.PI;
  if (metres > 0) return `${figure(metres, metres < 0.1 ? 3 : 2)} m apart`;
  return degrees >= 1 ? `turned ${figure(degrees, 0)}° apart` : "in one place";
}
