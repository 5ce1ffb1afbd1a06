import * as galacean from "@galacean/engine";
import { PhysXPhysics } from "@galacean/engine-physics-physx";
import { init } from "substep";
import { loadScene } from "substep/galacean";
import level from "./level.json";

const engine = await galacean.WebGLEngine.create({ canvas: "game", physics: new PhysXPhysics() });
const scene = engine.sceneManager.activeScene;
engine.canvas.resizeByClientSize();

await init();
export const { entities } = loadScene(scene, level, galacean, { draw: true });

const camera = scene.createRootEntity();
camera.addComponent(galacean.Camera);
camera.addComponent(galacean.DirectLight);
camera.transform.setPosition(0, 12, 22);
camera.transform.lookAt(new galacean.Vector3());
engine.run();
