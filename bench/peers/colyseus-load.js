// The clients of colyseus-server.js. Like our replayers, they send in eight groups within each period.

import { Client } from "@colyseus/sdk";
import { every, play, sendPeriod } from "./role.js";

const phases = 8;

await play(async ({ Addr, Command }) => {
  const client = new Client(`wss://${Addr}`);
  const input = new Uint8Array(Command);
  const patches = { Count: 0 };
  /** @type {import("@colyseus/sdk").Room[]} */
  const rooms = [];
  /** @type {(() => void) | undefined} */
  let stop;
  /** @param {number} clients */
  const sample = async (clients) => {
    if (clients < rooms.length) {
      stop?.();
      stop = undefined;
      await Promise.all(rooms.splice(0).map((room) => room.leave()));
    }
    while (rooms.length < clients) {
      const room = await client.joinOrCreate("arena");
      room.onStateChange(() => patches.Count++);
      rooms.push(room);
    }
    if (clients > 0) {
      stop ??= every(sendPeriod / phases, (n) => {
        for (let i = n % phases; i < rooms.length; i += phases) rooms[i].sendBytes(0, input);
      });
    }
    return { Snapshots: patches };
  };
  return { address: {}, sample };
});
