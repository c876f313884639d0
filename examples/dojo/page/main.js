import { heading, load, values } from "afterblow";

const FIRE = 1, GUARD = 2, SCALE = 25; // the game's buttons, and pixels to a metre
const canvas = document.getElementsByTagName("canvas")[0], news = document.getElementsByTagName("output")[0];
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
pen.setTransform(SCALE, 0, 0, SCALE, 300, 300); // seen from above: X is right, and Z is down

const down = new Set(), mouse = { x: 0, z: 0 };
addEventListener("keydown", (e) => down.add(e.code));
addEventListener("keyup", (e) => down.delete(e.code));
addEventListener("mousedown", () => down.add("Mouse"));
addEventListener("mouseup", () => down.delete("Mouse"));
canvas.addEventListener("mousemove", (e) => Object.assign(mouse, { x: (e.offsetX - 300) / SCALE, z: (e.offsetY - 300) / SCALE }));

const game = await load("afterblow/client.wasm", "afterblow/wasm_exec.js");
const client = game.join({ ...(await (await fetch("server.json")).json()), name: "Ann" });

let yaw = 0;
requestAnimationFrame(function draw() {
  const x = +down.has("KeyD") - +down.has("KeyA"), z = +down.has("KeyS") - +down.has("KeyW");
  const frame = client.frame({
    yaw, ...heading(yaw, { x, z }),
    held: (down.has("Mouse") ? FIRE : 0) | (down.has("Space") ? GUARD : 0), capsules: true,
  });
  if (frame.state === "ended") return void (news.textContent = frame.reason);
  if (frame.self) yaw = Math.atan2(mouse.x - frame.eye.x, mouse.z - frame.eye.z);

  pen.clearRect(-12, -12, 24, 24);
  for (const { position: at, halfSize: half } of frame.bodies) pen.fillRect(at.x - half.x, at.z - half.z, 2 * half.x, 2 * half.z);
  for (const c of frame.characters) {
    if (c.id === frame.self) document.title = `Health ${values(c.attributes).Health}`;
    pen.strokeStyle = c.tags.includes("State") ? "orange" : c.id === frame.self ? "blue" : "red";
    for (const { a, b, radius } of [...c.hitboxes, ...c.sockets]) {
      Object.assign(pen, { lineWidth: 2 * radius, lineCap: "round" });
      pen.stroke(new Path2D(`M ${a.x} ${a.z} L ${b.x} ${b.z}`));
    }
  }
  for (const e of frame.events) {
    if (e.kind === "impact" && e.target && !e.predicted) news.textContent = e.parried ? "Parried!" : `${e.name}: ${e.amount} damage`;
  }
  requestAnimationFrame(draw);
});
