/** @import {Frame, GameEvent, Reply, Send, Setup} from "./types.js" */
import { Arena } from "./arena.js";
import { Board } from "./board.js";
import { byId, write } from "./dom.js";
import { Renderer } from "./gl/renderer.js";
import { Hud } from "./hud.js";
import { Inspector } from "./inspector.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Sound } from "./sound.js";

const canvas = byId("view", HTMLCanvasElement), notice = byId("notice");
const socket = new WebSocket(`ws://${location.host}/socket`);

/** @type {Send} */
function send(request) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/**
 * Runs the page. Each picture asks for the next, so frames never queue up.
 * @param {Setup} setup
 * @returns {(reply: Reply) => void}
 */
function start(setup) {
  const renderer = new Renderer(canvas, setup.solids), sound = new Sound();
  const show = setup.mode === "replay" ? new Replay(setup, canvas) : new Play(setup, send, canvas, sound);
  const arena = new Arena(setup, sound), hud = new Hud(setup, sound), board = new Board(setup.solids);
  const inspector = new Inspector(setup, send, canvas, () => show.context());
  const inspect = () => {
    inspector.toggle();
    document.exitPointerLock();
  };
  for (const id of ["inspect", "inspect-replay", "close"]) byId(id).addEventListener("click", inspect);
  addEventListener("keydown", (event) => {
    if (!event.repeat && (event.code === "KeyI" || (event.code === "Escape" && inspector.open))) inspect();
  });

  /** @type {Frame | undefined} */
  let frame;
  /** @type {GameEvent[]} */
  const unshown = [];
  let asked = false, last = 0;

  /** @param {number} time */
  function animate(time) {
    if (socket.readyState !== WebSocket.OPEN) return;
    requestAnimationFrame(animate);
    const dt = Math.min((time - last) / 1000, 1), events = unshown.splice(0), state = inspector.open ? "inspecting" : show.state;
    last = time;
    if (document.body.dataset.state !== state) document.body.dataset.state = state;
    const camera = frame && show.direct(frame, events, dt);
    if (!asked) send({ ...show.request(), draw: true });
    asked = true;
    if (!frame || !camera) return;

    write(notice, frame.notice || setup.notice);
    if (inspector.open) {
      renderer.draw(inspector.compose());
      return;
    }
    const scene = arena.compose(frame, events, camera, show.now);
    renderer.draw(scene);
    byId("hud").hidden = false;
    hud.update(frame, events, show.follower.out < 0.5);
    board.update(frame, events);
    board.hangTags(frame, scene, renderer);
  }
  requestAnimationFrame(animate);

  return (reply) => {
    if (reply.shots) inspector.list(reply.shots);
    if (reply.shot) inspector.show(reply.shot);
    if (reply.frame) {
      frame = reply.frame;
      unshown.push(...(frame.events ?? []));
      asked = false;
    }
  };
}

/** @type {(reply: Reply) => void} */
let receive = ({ setup }) => {
  if (setup) receive = start(setup);
};
socket.addEventListener("message", (event) => receive(JSON.parse(event.data)));
socket.addEventListener("close", (event) => {
  write(notice, event.reason || "The demo has stopped. Its terminal says why.");
  document.exitPointerLock();
});
addEventListener("error", (event) => write(notice, event.message));
