import { load } from "afterblow";

const game = await load("client.wasm", "wasm_exec.js");
const server = await (await fetch("server.json")).json(); // {address, pin, websocket}
const client = game.join({ ...server, name: "Ann" });

requestAnimationFrame(function draw() {
  const frame = client.frame({ forward: 1, joints: true });
  document.body.textContent = frame.reason || frame.characters.map((c) => `${c.id} is at ${c.position.z.toFixed(1)}`).join(", ");
  if (frame.state !== "ended") requestAnimationFrame(draw);
});
