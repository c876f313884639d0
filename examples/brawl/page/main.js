// The page's loop: connect, draw frames, reconnect.
import { load } from "afterblow";

import { input, onShout } from "./controls.js";
import { showStatus, updateHud } from "./hud.js";
import { draw } from "./scene.js";

const game = await load("afterblow/client.wasm", "afterblow/wasm_exec.js");
const name = new URLSearchParams(location.search).get("name") || "Penguin";

// The token is stored only while the page reloads, so that a duplicated tab
// is a new player, and not a rival for this one's seat.
const key = `seat of ${name}`;
let resume = sessionStorage.getItem(key) ?? "";
sessionStorage.removeItem(key);
addEventListener("pagehide", () => sessionStorage.setItem(key, resume));

/** @type {import("afterblow").Client | undefined} */
let playing;
onShout((text) => playing?.send("shout", { Text: text }));

/**
 * Takes a seat, and draws frames until the connection ends. A hidden tab gets no
 * animation frames, so it reconnects only once it is shown.
 * @param {import("afterblow").JoinOptions} server
 */
async function play(server) {
  const client = game.join({ ...server, name, resume });
  for (;;) {
    await new Promise(requestAnimationFrame);
    const frame = client.frame(input());
    resume = frame.resume || resume;
    playing = frame.state === "playing" ? client : undefined;
    if (frame.state === "ended") {
      client.close();
      return frame;
    } else if (playing) {
      draw(frame);
      updateHud(frame);
    }
  }
}

for (;;) {
  // The pin is asked for each time, because the server renews its certificate.
  const server = await fetch("server.json").then((response) => response.json()).catch(() => undefined);
  const { ending, reason } = server ? await play(server) : { ending: "unreachable", reason: "the server does not answer" };
  if (ending === "timedOut" && resume) {
    showStatus("Reconnecting…");
  } else if (ending === "noMatch" && resume) {
    resume = ""; // away for longer than the server keeps a seat
  } else {
    showStatus(`${reason}. Reload to play.`);
    break;
  }
}
