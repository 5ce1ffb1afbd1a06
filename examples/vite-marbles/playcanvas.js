import * as pc from "playcanvas";
import { init } from "substep";
import { loadScene } from "substep/playcanvas";
import Ammo from "sync-ammo";
import level from "./level.json";

globalThis.Ammo = Ammo;
const app = new pc.Application(document.getElementById("game"));
app.setCanvasResolution(pc.RESOLUTION_AUTO);
app.start();

await init();
export const { entities } = loadScene(app, level, pc, { draw: true });

const camera = new pc.Entity();
camera.addComponent("camera", { clearColor: new pc.Color(0.12, 0.14, 0.18) });
camera.addComponent("light");
camera.setPosition(0, 12, 22);
camera.lookAt(0, 0, 0);
app.root.addChild(camera);
app.scene.ambientLight.set(0.4, 0.4, 0.4);
