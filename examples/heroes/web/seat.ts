import type { Client, Ending, Frame, Game, JoinOptions } from "afterblow";

import { write } from "./dom";

const stopped = "The server has stopped. Reload the page once it is running again.";
const sentences: Partial<Record<Ending, string>> = {
  full: "The match is full. Reload the page to try again.",
  kicked: "The server has sent you away.",
  replaced: "You are playing in another tab.",
  rules: "The server has a newer version of the game. Reload the page.",
  protocol: "The server has a newer version of the game. Reload the page.",
  panicked: "The game has crashed. Reload the page to come back.",
  violation: "The server did not understand this page. Reload it to come back.",
};

/** After so many milliseconds with no snapshot, the page says so. */
const silence = 2000;

/**
 * Keeps a seat through reloads and dropped connections, and calls play for each animation frame.
 * It returns a sentence that says why it has ended.
 */
export async function keepSeat(game: Game, options: JoinOptions, play: (client: Client) => Frame): Promise<string> {
  // The token is stored only while no page holds it. So a copy of this tab is a new player, and no rival for the seat.
  const key = `seat of ${options.name}`;
  let resume = sessionStorage.getItem(key) ?? "";
  sessionStorage.removeItem(key);
  addEventListener("pagehide", () => sessionStorage.setItem(key, resume));
  for (;;) {
    const server: JoinOptions | undefined = await fetch("server.json").then((response) => response.json()).catch(() => undefined);
    if (!server) return stopped;
    const client = game.join({ ...server, ...options, resume });
    let frame: Frame, snapshots = 0, heard = 0;
    do {
      const now = await new Promise(requestAnimationFrame);
      frame = play(client);
      resume = frame.resume || resume;
      if (frame.stats.snapshots !== snapshots) [snapshots, heard] = [frame.stats.snapshots, now];
      write("status", frame.state !== "playing" ? "Connecting…" : now - heard > silence ? "The server is not answering…" : "");
    } while (frame.state !== "ended");
    client.close();
    console.info(frame.reason);
    if (frame.ending === "noMatch" && resume) resume = ""; // away for longer than the server keeps a seat
    else if (frame.ending !== "timedOut" || !resume) return sentences[frame.ending] ?? stopped;
  }
}
