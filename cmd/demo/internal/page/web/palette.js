/** @import {Vec} from "./types.js" */

/**
 * Linear colours. The style sheets have the teams' and the inspector's in sRGB.
 * @satisfies {Record<string, Vec>}
 */
export const colours = {
  blue: [0.025, 0.24, 1], orange: [1, 0.17, 0.012], shell: [0.62, 0.64, 0.68], suit: [0.035, 0.04, 0.055], steel: [0.1, 0.11, 0.13],
  white: [1, 1, 1], fire: [1, 0.5, 0.1], heal: [0.1, 1, 0.3], poison: [0.45, 1, 0.05], frost: [0.3, 0.8, 1], gold: [1, 0.75, 0.08],
  smoke: [0.3, 0.31, 0.33], drawn: [0.015, 0.25, 0.42], rewound: [1, 0.72, 0.06], present: [1, 0.12, 0.45],
};

/** @type {(team: number) => Vec} */
export const teamColour = (team) => [colours.shell, colours.blue, colours.orange][team] ?? colours.shell;
