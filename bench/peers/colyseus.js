// Replicates a match's states with @colyseus/schema, for ../colyseus.go. It reads the states, and
// answers with the mean bytes of a patch, and whether its own decoder got them back.

import { createInterface } from "node:readline";
import { Decoder, Encoder } from "@colyseus/schema";
import { begin, mapOf, prepare } from "./states.js";

/**
 * Plays the match as a room would. The first send is not counted.
 * @param {ReturnType<typeof prepare>} match
 * @param {number} players
 */
function play(match, players) {
  const { state, views, apply } = begin(match, players);
  const encoder = new Encoder(state);
  const decoders = views.map(() => new Decoder(new match.State()));
  let bytes = 0;
  match.changes.forEach((list, send) => {
    apply(list);
    const it = { offset: 0 };
    encoder.encode(it);
    const shared = it.offset;
    views.forEach((view, i) => {
      const patch = encoder.encodeView(view, shared, it);
      if (send > 0) bytes += patch.length;
      decoders[i].decode(patch);
    });
    encoder.discardChanges();
  });
  const decoded = match.last.every((piece) =>
    decoders.every((/** @type {any} */ decoder, i) => {
      const got = decoder.state[mapOf(piece)]?.get(`${piece.slot}`);
      return piece.viewers?.includes(i) === false ? !got : Object.entries(piece.fields).every(([field, v]) => got?.[field] === v);
    }),
  );
  return { Bytes: bytes / (match.changes.length - 1) / players, Decoded: decoded };
}

Encoder.BUFFER_SIZE = 1 << 18;
for await (const line of createInterface({ input: process.stdin })) {
  const { Players, Sends } = JSON.parse(line);
  console.log(JSON.stringify(play(prepare(Sends), Players)));
}
