/** @type {(game: import("../ts/src/index.js").Game, credential: string) => import("../ts/src/index.js").Client} */
export function queueWithAFriend(game, credential) {
  return game.join({ lobby: "/lobby", credential, mode: "3v3", party: "k3x9-wq", partySize: 2 });
}
