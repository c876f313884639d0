// Plays the range through the npm package, under Node. That has no WebTransport, so it falls
// back. The first argument is the folder with the WebAssembly, and the rest come from ./server.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { component, heading, load, toUnity, toUnreal, values } from "../ts/src/index.js";

/** @typedef {import("../ts/src/index.js").Client} Client */
/** @typedef {Partial<import("../ts/src/index.js").Input>} Input */

const [folder, address, pin, websocket, ticket, lobby] = process.argv.slice(2);
const fire = 1, crash = 2;
const report = { frames: 0, shots: 0, shots_seen_hitting: 0, shots_agreed: 0, corrections: 0 };
/** @type {Map<number, string>} */
const drawn = new Map();
/** @type {unknown[]} */
const pongs = [];

/** @type {(client: Client, input: Input) => Promise<import("../ts/src/index.js").Frame>} */
const step = async (client, input) => {
  await setTimeout(7);
  const frame = client.frame(input);
  for (const e of frame.events) {
    if (e.kind === "misprediction") report.corrections++;
    if (e.kind === "message") pongs.push(JSON.parse(e.detail));
    if (e.kind === "impact" && e.predicted) {
      drawn.set(e.generation, `${e.target} ${e.detail}`);
      report.shots++;
      if (e.target) report.shots_seen_hitting++;
    } else if (e.kind === "impact" && drawn.get(e.generation) === `${e.target} ${e.detail}`) {
      report.shots_agreed++;
    }
  }
  return frame;
};

/**
 * Runs until the client has a character, or has ended.
 * @param {Client} client
 * @param {Input} input
 */
async function settle(client, input = {}, ends = false) {
  for (;;) {
    const frame = await step(client, input);
    if (frame.state === "ended" || (!ends && frame.self)) return frame;
  }
}

assert.deepEqual([toUnity.point({ x: 1, y: 2, z: 3 }), toUnreal.point({ x: 1, y: 2, z: 3 })], [{ x: -1, y: 2, z: 3 }, { x: 100, y: 300, z: 200 }]);
assert.deepEqual([toUnreal.direction({ x: 1, y: 2, z: 3 }), toUnreal.scale({ x: 1, y: 2, z: 3 })], [{ x: 1, y: 3, z: 2 }, { x: 1, y: 3, z: 2 }]);
const game = await load(await readFile(`${folder}/client.wasm`), pathToFileURL(`${folder}/wasm_exec.js`));

const cy = game.join({ lobby, credential: "I am Cy", mode: "pairs", party: "k3x", partySize: 2 });
assert.deepEqual([(await settle(game.join({ lobby, credential: "forged" }))).ending, cy.frame().state], ["refused", "connecting"]);
assert.equal((await settle(game.join({ lobby: websocket }))).ending, "unreachable");
for (const member of [cy, game.join({ lobby, credential: "I am Di", mode: "pairs", party: "k3x", partySize: 2 })]) {
  assert.equal((await settle(member)).state, "playing");
  member.close();
}

const client = game.join({ address, pin, websocket, ticket });
let frame = await settle(client, { capsules: true });
assert.deepEqual([frame.state, frame.transport, frame.kinds[0].joints[1].name], ["playing", "webSocket", "head"]);
assert.match(frame.fallback, /no WebTransport/);
assert.throws(() => client.send("pnig", {}), /nearest is "ping"/);
client.send("ping", { Text: "é" });

for (const began = Date.now(); Date.now() - began < (report.shots_agreed < report.shots ? 13_000 : 10_000); report.frames++) {
  const head = frame.characters[0].hitboxes[1].a, x = head.x - frame.eye.x, z = head.z - frame.eye.z, yaw = Math.atan2(x, z);
  frame = await step(client, {
    ...heading(yaw, { x: Math.sin(Date.now() / 500), z: 0 }), yaw, pitch: Math.atan2(head.y - frame.eye.y, Math.hypot(x, z)),
    held: Date.now() - began < 10_000 ? fire : 0, seen: frame.number, capsules: true,
  });
}
console.log(JSON.stringify({ ...report, transport: frame.transport }));
assert.ok(report.shots_seen_hitting > 20 && Math.abs(frame.eye.z) < 0.2 && frame.stats.rtt >= 0.1);
assert.deepEqual([report.shots_agreed, report.corrections, pongs], [report.shots, 0, [{ Text: "é" }]]);
assert.deepEqual([component(frame, frame.player, "tally"), values(frame.characters[0].attributes).Health, frame.players[0].name], [{ Pings: 1 }, 100, "Ann é"]);

const spectator = game.join({ websocket, spectate: true }), watched = await settle(spectator, { follow: frame.player });
assert.deepEqual([watched.spectator, watched.watched, watched.gauges[0].ability], [true, frame.self, "rifle"]);
spectator.close();
client.send("ping", { Text: "replay" });
let cam = frame;
while (!cam.cam) cam = await step(client, { cam: true });
assert.deepEqual([cam.past, cam.watched, (await step(client, { cam: true, skip: true })).cam], [true, frame.characters[0].id, false]);

const second = game.join({ websocket, resume: frame.resume });
assert.equal((await settle(second)).self, frame.self);
assert.equal((await settle(client, {}, true)).ending, "replaced");
assert.equal((await settle(second, { pressed: crash }, true)).ending, "panicked");
second.close();
assert.throws(() => second.frame(), /closed/);
process.exit(0);
