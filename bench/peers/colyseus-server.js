// A Colyseus server over TLS, for ../colyseus_server.go. Its rooms take inputs and patch recorded
// states, and run no rules. One timer drives them all, which wakes it less often than one for each.

import { once } from "node:events";
import { createServer } from "node:https";
import { Room, Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { every, play, sendPeriod } from "./role.js";
import { begin, prepare } from "./states.js";

Encoder.BUFFER_SIZE = 1 << 16;

await play(async ({ Players, Sends, Certificate, Key }) => {
  const match = prepare(Sends);
  /** @type {Set<Arena>} */
  const rooms = new Set();
  const inputs = { Count: 0, Bytes: 0 };
  /** @type {(() => void) | undefined} */
  let stop;

  class Arena extends Room {
    played = begin(match, Players);
    next = 0;

    onCreate() {
      this.maxClients = Players;
      this.patchRate = 3_600_000; // advance does it; with none, the room would start a timer for its clock
      this.state = this.played.state;
      // No two rooms are at the same place, as no two of our matches are.
      while (this.next <= 16 * rooms.size) this.played.apply(match.changes[this.next++]);
      this.onMessageBytes(0, (_, /** @type {Uint8Array} */ bytes) => {
        inputs.Count++;
        inputs.Bytes += bytes.length;
      });
      rooms.add(this);
      stop ??= every(sendPeriod, () => rooms.forEach((room) => room.advance()));
    }

    /** @param {import("@colyseus/core").Client} client */
    onJoin(client) {
      client.view = this.played.views[this.clients.length - 1];
    }

    onDispose() {
      rooms.delete(this);
      if (rooms.size > 0) return;
      stop?.();
      stop = undefined;
    }

    advance() {
      if (this.clients.length < Players) return;
      if (this.next === match.changes.length) throw new Error("a room outlasted its recorded states");
      this.played.apply(match.changes[this.next++]);
      this.broadcastPatch();
    }
  }

  const https = createServer({ cert: Certificate, key: Key, noDelay: true });
  const server = new Server({ transport: new WebSocketTransport({ server: https, perMessageDeflate: false }), greet: false, gracefullyShutdown: false });
  server.define("arena", Arena);
  await Promise.all([once(https, "listening"), server.listen(0, "127.0.0.1")]);
  const { port } = /** @type {import("node:net").AddressInfo} */ (https.address());
  return { address: { Addr: `127.0.0.1:${port}` }, sample: async () => ({ Commands: inputs }) };
});
