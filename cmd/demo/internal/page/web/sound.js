import { byId } from "./dom.js";

/** @type {Record<string, [wave: OscillatorType, from: number, to: number, seconds: number, volume: number]>} */
const voices = {
  shot: ["sawtooth", 520, 55, 0.09, 0.1], hit: ["triangle", 1500, 1300, 0.05, 0.16], kill: ["triangle", 660, 1320, 0.22, 0.25],
  blast: ["sawtooth", 130, 24, 0.45, 0.35], swing: ["sine", 700, 160, 0.16, 0.16], dash: ["sine", 140, 620, 0.16, 0.2],
  boon: ["sine", 420, 840, 0.3, 0.15], refusal: ["square", 130, 110, 0.07, 0.04], step: ["triangle", 150, 60, 0.07, 0.3],
};

/** Synthesised sounds. A browser lets them start only after a click. */
export class Sound {
  /** @type {AudioContext | undefined} */
  #audio;
  muted = false;

  constructor() {
    addEventListener("keydown", ({ code, repeat }) => {
      if (code === "KeyM" && !repeat) byId("muted").hidden = !(this.muted = !this.muted);
    });
  }

  wake() {
    this.#audio ??= new AudioContext();
  }

  /** @type {(name: string, metresAway?: number, pan?: number) => void} pan runs from -1, on the left, to 1 */
  play(name, metresAway = 0, pan = 0) {
    const audio = this.#audio;
    if (!audio || this.muted) return;
    const [type, frequency, to, seconds, volume] = voices[name], end = audio.currentTime + seconds;
    const tone = new OscillatorNode(audio, { type, frequency }), level = new GainNode(audio, { gain: volume / (1 + metresAway / 2.5) });
    tone.frequency.exponentialRampToValueAtTime(to, end);
    level.gain.exponentialRampToValueAtTime(0.0005, end);
    tone.connect(level).connect(new StereoPannerNode(audio, { pan })).connect(audio.destination);
    tone.start();
    tone.stop(end);
  }
}
