/** @import {Request} from "./types.js" */

/**
 * What the start screen offers. Each sets all that any other does, so the order of trying them does not matter.
 * @type {{title: string, tip: string, rtt: number, hack: boolean, request: Request}[]}
 */
export const experiments = [
  {
    title: "200 ms, rewind off", rtt: 200, hack: false, request: { rewind: "off", swords: false, sight: false, map: "arena" },
    tip: "Shoot at someone who is running. You will miss, because the server tests the present. Press I to see by how much.",
  },
  {
    title: "200 ms, rewind on", rtt: 200, hack: false, request: { rewind: "ondemand", swords: false, sight: false, map: "arena" },
    tip: "Shoot at someone who is running. What you see is what you hit. Press I to compare your screen with the server's.",
  },
  {
    title: "Parry at 200 ms", rtt: 200, hack: false, request: { rewind: "ondemand", swords: true, sight: false, map: "arena" },
    tip: "The bots use only swords. Press V just as a blade reaches you. The parry is judged on your screen.",
  },
  {
    title: "Try a wall hack", rtt: 60, hack: true, request: { rewind: "ondemand", swords: false, sight: true, map: "yard" },
    tip: "Pink is all that a cheat could see, since hidden enemies are not sent. Press Esc and turn line of sight off to compare.",
  },
];
