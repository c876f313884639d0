/** @import {End, Frame, GameEvent, Reply, Send, Setup} from "./types.js" */
import { Arena } from "./arena.js";
import { hangTags, showBoard } from "./board.js";
import { byId, write } from "./dom.js";
import { Renderer } from "./gl/renderer.js";
import { Hud } from "./hud.js";
import { Inspector } from "./inspector.js";
import { level } from "./level.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Shots } from "./shotlist.js";
import { Sound } from "./sound.js";
import { Spectate } from "./spectate.js";

const canvas = byId("view", HTMLCanvasElement), page = document.body.dataset;
const socket = new WebSocket(`ws://${location.host}/socket`);

/** @type {Send} */
function send(request) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/**
 * Takes away every control, and says why. The first reason stands.
 * @param {End} end
 */
function finish({ why, reload }) {
  if (page.state === "ended") return;
  page.state = "ended";
  write(byId("why"), why);
  byId("reload").hidden = !reload;
  document.exitPointerLock();
  socket.close();
}

/**
 * Runs the page. Each picture asks for the next, so frames never queue up.
 * @param {Setup} setup
 * @returns {(reply: Reply) => void}
 */
function start(setup) {
  const renderer = new Renderer(canvas), sound = new Sound();
  const show = setup.mode === "replay" ? new Replay(setup, canvas) : setup.mode === "spectator" ? new Spectate(canvas, sound) : new Play(setup, send, canvas, sound);
  const arena = new Arena(setup, sound), hud = new Hud(setup, sound), inspector = new Inspector(setup, canvas), shots = new Shots(send);
  /** @type {Frame | undefined} */
  let frame;
  /** @type {GameEvent[]} */
  const unheard = [];
  let asked = false, inspecting = false, last = 0, own = 0;

  const inspect = () => {
    if (setup.mode === "spectator") return; // which drew none of the shots
    inspecting = inspector.orbit.active = !inspecting;
    document.exitPointerLock();
    if (!inspecting) return;
    inspector.clear("", "Reading the shots…");
    shots.open(own, setup.mode === "replay" ? show.now : undefined);
  };
  for (const id of ["inspect", "inspect-replay", "close"]) byId(id).addEventListener("click", inspect);
  addEventListener("keydown", (event) => {
    if (!event.repeat && (event.code === "KeyI" || (event.code === "Escape" && inspecting))) inspect();
  });

  /** @param {number} time */
  function animate(time) {
    if (page.state === "ended") return;
    requestAnimationFrame(animate);
    const dt = Math.min((time - last) / 1000, 1), fresh = unheard.splice(0), state = inspecting ? "inspecting" : show.state;
    last = time;
    if (page.state !== state) page.state = state;
    const camera = frame && show.direct(frame, fresh, dt);
    if (!asked) send({ ...show.request(), draw: true, level: level.name });
    asked = true;
    if (!frame || !camera) return;

    write(byId("notice"), frame.notice);
    if (inspecting) {
      renderer.draw(inspector.compose());
      return;
    }
    const scene = arena.compose(frame, fresh, camera, show.now, show.elapsed);
    renderer.draw(scene);
    byId("hud").hidden = false;
    hud.update(frame, fresh, show.follower.out < 0.5);
    showBoard(frame, setup.roundsToWin, show.wantsRoster);
    hangTags(frame, scene, renderer);
  }
  requestAnimationFrame(animate);

  return (reply) => {
    if (reply.list) shots.show(reply.list);
    if (reply.list?.total === 0) inspector.clear("No shots", "Shots from the rifle are listed here.");
    if (reply.noShots) inspector.clear("No shots", reply.noShots);
    if (reply.shot) inspector.show(reply.shot);
    if (!reply.frame) return;
    frame = reply.frame;
    if (setup.mode === "replay" || !frame.self?.watched) own = frame.self?.player ?? 0;
    if (frame.solids) renderer.setLevel(Object.assign(level, { name: frame.level, solids: frame.solids }).solids);
    unheard.push(...(frame.events?.filter(({ fresh }) => fresh) ?? []));
    asked = false;
  };
}

/** @type {((reply: Reply) => void) | undefined} */
let receive;
socket.addEventListener("message", (event) => {
  /** @type {Reply} */
  const reply = JSON.parse(event.data);
  if (reply.end) finish(reply.end);
  else if (reply.setup) receive = start(reply.setup);
  else receive?.(reply);
});
socket.addEventListener("close", () => finish({ why: "The demo has stopped. Its terminal may say why.", reload: false }));
canvas.addEventListener("webglcontextlost", () => finish({ why: "The browser took the graphics card away from this page.", reload: true }));
const fail = (/** @type {unknown} */ error) => finish({ why: error instanceof Error ? error.message : `${error}`, reload: true });
addEventListener("error", (event) => fail(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => fail(event.reason));
byId("reload").addEventListener("click", () => location.reload());
