import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "substep";
import { applyPreset } from "substep/galacean";
import { testAdapter } from "./support/adapter-tests.js";
import { recordings } from "./support/data.js";
import { createEngine, galacean, Game } from "./support/galacean.js";
import { applyRecorded, assertNear, largestGap } from "./support/play.js";

await init();

const current = testAdapter(Game, {
  fixedTimeStep: [1 / 60, 1 / 50, 1 / 240, 0.0166667, 0.1],
  maximumDeltaTime: [0.333333, 0.05, 1, Infinity],
  timeScale: [1, 1, 0, 0.25, 3, -1],
  paused: [true, false, false, false],
});

for (const trajectory of recordings("trajectories/galacean-physx")) {
  test(`without a preset, PhysX follows ${trajectory.name}`, () => {
    current().set(trajectory.settings);
    assertNear(largestGap(current(), trajectory), 0, 0.0001);
  });
}

for (const trajectory of ["galacean-physx", "cocos-physx"].flatMap((folder) =>
  recordings(`trajectories/${folder}`),
)) {
  test(`under its preset, a free body follows ${trajectory.name} within 2 mm`, () => {
    const physics = applyRecorded(current(), trajectory);
    assertNear(largestGap(current(), trajectory, physics), 0, 0.002);
  });
}

test("onPhysicsUpdate runs once a step, sees its length, and pushes that step alone", () => {
  const game = current();
  const body = game.addBody({ gravity: false });
  const lengths = [];
  game.onPhysicsUpdate = () => {
    lengths.push(game.world.physics.fixedTimeStep);
    body.force([1, 0, 0]);
  };
  applyPreset(game.world, "playcanvas").stepper.set({ "rigidbody.fixedTimeStep": 1 / 32 });
  for (const dt of [0.01, 0.09, 0.03]) game.frame(dt);
  assert.deepEqual(lengths, Array(4).fill(1 / 32));
  assertNear(body.velocity()[0], 4 / 32, 1e-6);
});

test("a paused engine loses the time, and keeps the backlog", () => {
  const game = current();
  const { stepper } = applyPreset(game.world, "cocos");
  game.frame(0.01);
  game.set({ paused: true });
  assert.deepEqual(game.frame(0.5), []);
  game.set({ paused: false });
  assert.equal(game.frame(0.01).length, 1);
  assertNear(stepper.backlog, 0.02 - 1 / 60, 1e-12);
});

test("each scene has its own preset", () => {
  const game = current();
  const second = new galacean.Scene(game.engine);
  game.engine.sceneManager.addScene(second);
  const physics = applyPreset(second, "cocos");
  assert.equal(game.frame(0.11).length, 6);
  assert.equal(physics.frame.steps, 1);
});

test("names the internal that a version lacks", () => {
  delete current().world.physics._restTime;
  assert.throws(() => applyPreset(current().world, "cocos"), {
    message:
      "substep cannot drive this engine: it has no number `physics._restTime`\n" +
      " = help: the adapter is made for a Scene of Galacean 1.6; " +
      "check the argument and the engine's version",
  });
});

test("refuses a version that has the internals, but steps in another way", () => {
  const game = current();
  game.world.physics._update = () => {};
  applyPreset(game.world, "cocos");
  assert.throws(() => game.frame(0.02), /cannot drive this engine: it has run 0 steps/);
});

test("says so where the engine was made without physics", async () => {
  const engine = await createEngine(undefined);
  assert.throws(() => applyPreset(engine.sceneManager.activeScene, "cocos"), /has no physics/);
});
