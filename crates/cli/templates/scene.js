/* global element, shape, figure */
/* exported drawScene */
// The bodies under each setup, side by side and at one scale, seen from the side.

/** Moves `point` by a pose: x, y, z and a quaternion. @type {(pose: number[], point: number[]) => number[]} */
function moved([px, py, pz, x, y, z, w], [a, b, c]) {
  const [u, v, t] = [2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)];
  return [
    px + a + w * u + y * t - z * v,
    py + b + w * v + z * u - x * t,
    pz + c + w * t + x * v - y * u,
  ];
}

/** The convex hull of points in a plane. @type {(points: number[][]) => number[][]} */
function hull(points) {
  const turn = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);
  const half = (sorted) => {
    const chain = [];
    for (const point of sorted) {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(points), ...half([...points].reverse())];
}

/** The axis to look along, and the box that holds all motion. @type {(scene: object) => object} */
function framing(scene) {
  const moving = scene.poses.flatMap((bodies) => bodies.filter((_, at) => !scene.bodies[at].fixed));
  const poses = (moving.length ? moving : scene.poses[0]).flat();
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const along = poses.map((pose) => pose[axis]);
    return [along.reduce((a, b) => Math.min(a, b)), along.reduce((a, b) => Math.max(a, b))];
  });
  const [axis, across] = z[1] - z[0] > x[1] - x[0] ? [2, z] : [0, x];
  const parts = scene.bodies.filter((body) => !body.fixed).flatMap((body) => body.colliders);
  const size = Math.max(0.1, ...parts.map((part) => Math.hypot(...part.half) + part.radius));
  const extent = Math.max(across[1] - across[0], y[1] - y[0]);
  const room = size * 2 + extent * 0.05;
  const box = [across[0] - room, -y[1] - room, across[1] - across[0], y[1] - y[0]];
  const viewBox = box.map((value, at) => (at < 2 ? value : value + 2 * room)).join(" ");
  return { axis, viewBox, smallest: extent / 60 };
}

/** Returns a function that shows one sample. @type {(parent: Element, setups: string[], scene: object) => (sample: number) => void} */
function drawScene(parent, setups, scene) {
  parent.replaceChildren();
  const { axis, viewBox, smallest } = framing(scene);
  const flat = (point) => [point[axis], -point[1]];
  const corners = (half) =>
    Array.from({ length: 8 }, (_, at) => half.map((size, i) => (at & (1 << i) ? size : -size)));
  const views = setups.map((label, setup) => {
    const holder = element(parent, "figure");
    element(holder, "figcaption", label);
    const svg = shape(holder, "svg", { viewBox, role: "img", "aria-label": label });
    const where = Object.assign(element(holder, "p"), { className: "where" });
    const painters = scene.bodies.map((body, index) => {
      const poses = scene.poses[setup][index];
      const colour = body.fixed ? "var(--rule)" : `var(--series-${setup % 4})`;
      const trail = { fill: "none", style: `stroke: ${colour}`, opacity: 0.5 };
      const path = shape(svg, "polyline", { ...trail, "vector-effect": "non-scaling-stroke" });
      const outlines = body.colliders.map((part) => {
        // A body that is far smaller than its path is drawn larger, to be seen.
        const radius = Math.max(part.radius, body.fixed ? 0 : smallest - Math.max(...part.half));
        const look = { style: `fill: ${colour}; stroke: ${colour}`, "stroke-width": 2 * radius };
        const made = shape(svg, "path", { ...look, "stroke-linejoin": "round" });
        made.setAttribute("stroke-linecap", "round");
        shape(made, "title", {}, body.name);
        return made;
      });
      return (sample) => {
        const pose = poses[Math.min(sample, poses.length - 1)];
        const travelled = poses.slice(0, sample + 1).map(flat);
        path.setAttribute("points", travelled.join(" "));
        body.colliders.forEach((part, at) => {
          const points = corners(part.half).map((it) => flat(moved(pose, moved(part.pose, it))));
          outlines[at].setAttribute("d", `M${hull(points).join("L")}Z`);
        });
        return body.fixed ? [] : `${body.name}: ${pose.slice(0, 3).map(figure).join(", ")}`;
      };
    });
    return (sample) => {
      where.textContent = painters.flatMap((paint) => paint(sample))[0] ?? "";
    };
  });
  return (sample) => views.forEach((show) => show(sample));
}
