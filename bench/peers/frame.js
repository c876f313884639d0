// frame.c through the npm package. The arguments are the WebAssembly and Go's wasm_exec.js.
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { load } from "../../bindings/ts/src/index.js";

const game = await load(await readFile(process.argv[2]), pathToFileURL(process.argv[3]));
/** @type {import("../../bindings/ts/src/index.js").Client | undefined} */
let client;
for await (const line of createInterface({ input: process.stdin })) {
  const [first, , , websocket, data, spectate] = line.split(" ");
  if (first === "join") {
    client?.close();
    client = game.join({ websocket, data: new TextEncoder().encode(data), spectate: spectate === "1" });
  }
  const began = process.hrtime.bigint();
  const frame = client?.frame({ forward: 1, yaw: Number(first) || 0, held: 1, joints: true, cam: true });
  console.log(JSON.stringify({ Took: Number(process.hrtime.bigint() - began), Characters: frame?.characters.length }));
}
process.exit();
