import { load } from "afterblow";

import { showBoard } from "./board";
import { Controls } from "./controls";
import { write } from "./dom";
import { loadModel } from "./figure";
import { ownCharacter } from "./heroes";
import { Hud, showNet } from "./hud";
import { showPlates } from "./plates";
import { keepSeat } from "./seat";
import { World } from "./world";

const canvas = document.querySelector("canvas")!, page = document.body.dataset;
const [game, rig] = await Promise.all([load("afterblow/client.wasm", "afterblow/wasm_exec.js"), fetch("rig").then((r) => r.arrayBuffer())]);
const world = new World(canvas, rig.byteLength > 0 ? await loadModel("model/") : undefined);
const controls = new Controls(canvas), hud = new Hud();
const name = new URLSearchParams(location.search).get("name") || "Player";
let hero: string | undefined, picked: string | undefined;

const why = await keepSeat(game, { name, data: new Uint8Array(rig) }, (client) => {
  // The crosshair passes through those whom the hero's abilities pass through.
  const thirdPerson = { back: 3.2, right: 0.7, up: 0.45, radius: 0.2, passAllies: hero !== "medic", passEnemies: hero === "medic" };
  const frame = client.frame({ ...controls.take(), thirdPerson, joints: true, capsules: controls.hitboxes }), self = ownCharacter(frame);
  if (frame.state !== "playing" || !self) return frame;
  const pick = frame.kinds[controls.takePick()];
  if (pick) client.send("pick", { Hero: (picked = pick.name) });

  world.draw(frame, controls.yaw, controls.pitch);
  controls.yaw = frame.events.findLast((e) => e.kind === "teleport")?.amount ?? (hero ? controls.yaw + frame.turned : self.yaw);
  hero = frame.kinds[self.kind].name;
  showPlates(frame, world);
  showBoard(frame, controls.wantsScores);
  hud.show(frame, picked);
  showNet(frame, world.socketGap);
  page.state = document.pointerLockElement ? "playing" : "paused";
  return frame;
});
page.state = "ended";
document.exitPointerLock();
write("status", why);
