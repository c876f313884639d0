import { load } from "afterblow";

import { Controls } from "./controls";
import { loadModel } from "./figure";
import { showHud } from "./hud";
import { World } from "./world";

const canvas = document.querySelector("canvas")!;
const [game, rig] = await Promise.all([load("afterblow/client.wasm", "afterblow/wasm_exec.js"), fetch("rig").then((r) => r.arrayBuffer())]);
const world = new World(canvas, rig.byteLength > 0 ? await loadModel("model/") : undefined);
const controls = new Controls(canvas);
const name = new URLSearchParams(location.search).get("name") || "Player";
const client = game.join({ ...(await (await fetch("server.json")).json()), name, data: new Uint8Array(rig) });

requestAnimationFrame(function draw() {
  const frame = client.frame({ ...controls.take(), joints: true, capsules: controls.hitboxes });
  if (frame.state === "playing") {
    const hero = frame.kinds[controls.takePick()];
    if (hero) client.send("pick", { Hero: hero.name });
    controls.yaw = frame.events.findLast((e) => e.kind === "teleport")?.amount ?? controls.yaw + frame.turned;
    world.draw(frame, controls.yaw, controls.pitch);
  }
  showHud(frame, world.socketGap);
  if (frame.state !== "ended") requestAnimationFrame(draw);
});
