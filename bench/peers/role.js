// What the Colyseus server and its load share: the protocol of ../role.go, and a clock.

import { createInterface } from "node:readline";

/** Milliseconds between two sends, each way. */
export const sendPeriod = 1000 / 64;

/**
 * Calls back on absolute deadlines, since setInterval rounds to whole milliseconds and drifts.
 * @param {number} period
 * @param {(n: number) => void} each
 * @returns {() => void} what stops it
 */
export function every(period, each) {
  const began = performance.now();
  let n = 0;
  const turn = () => {
    each(n++);
    timer = setTimeout(turn, Math.ceil(began + n * period - performance.now()));
  };
  let timer = setTimeout(turn);
  return () => clearTimeout(timer);
}

/**
 * Answers the setup with an address, and each later count of clients with a sample.
 * @param {(setup: any) => Promise<{address: object, sample: (clients: number) => Promise<object>}>} start
 */
export async function play(start) {
  let role;
  for await (const line of createInterface({ input: process.stdin })) {
    if (!role) {
      role = await start(JSON.parse(line));
      console.log(JSON.stringify(role.address));
      continue;
    }
    const counts = await role.sample(JSON.parse(line));
    const { user, system } = process.cpuUsage();
    console.log(JSON.stringify({ ...counts, At: Math.round(performance.now() * 1e6), CPU: 1000 * (user + system) }));
  }
  process.exit();
}
