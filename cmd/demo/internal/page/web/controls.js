/** @import {Input} from "./types.js" */
import { clamp, wrap } from "./math.js";

/** @type {[action: string, code: string, label: string][]} a code is a key's place, or a mouse button */
export const bindings = [
  ["fire", "Mouse0", "LMB"], ["light", "Mouse2", "RMB"], ["jump", "Space", "Space"], ["crouch", "KeyC", "C"],
  ["dash", "ShiftLeft", "Shift"], ["heavy", "KeyF", "F"], ["throw", "KeyG", "G"], ["reload", "KeyR", "R"],
  ["guard", "KeyV", "V"], ["heal", "KeyH", "H"], ["shield", "KeyZ", "Z"], ["haste", "KeyX", "X"],
  ["left", "KeyQ", "Q"], ["right", "KeyE", "E"], ["take", "KeyT", "T"], ["smoke", "KeyB", "B"],
];

const radiansPerPixel = 0.0022;

/** The mouse and the keyboard, while the canvas holds the pointer. */
export class Controls {
  yaw = 0;
  pitch = 0;
  /** @type {Set<string>} */
  #down = new Set();
  #pressed = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Record<string, number>} buttons the game's bit for each action
   * @param {() => void} changed called at once for each key, which must not wait for a later frame
   */
  constructor(canvas, buttons, changed) {
    this.canvas = canvas;
    this.bits = new Map(bindings.map(([action, code]) => [code, buttons[action]])).set("ShiftRight", buttons.dash);
    /** @type {(code: string, down: boolean) => void} */
    const set = (code, down) => {
      if (!this.locked || this.#down.has(code) === down) return;
      if (down) {
        this.#down.add(code);
        this.#pressed |= this.bits.get(code) ?? 0;
      } else {
        this.#down.delete(code);
      }
      changed();
    };
    addEventListener("keydown", (event) => {
      // With the pointer free, Tab moves between the page's controls.
      if (this.locked && (this.bits.has(event.code) || event.code === "Tab")) event.preventDefault();
      set(event.code, true);
    });
    addEventListener("keyup", (event) => set(event.code, false));
    addEventListener("mousedown", (event) => set(`Mouse${event.button}`, true));
    addEventListener("mouseup", (event) => set(`Mouse${event.button}`, false));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("mousemove", (event) => {
      if (!this.locked) return;
      this.yaw = wrap(this.yaw - event.movementX * radiansPerPixel);
      this.pitch = clamp(this.pitch - event.movementY * radiansPerPixel, -1.5, 1.5);
    });
    document.addEventListener("pointerlockchange", () => this.#down.clear());
  }

  /** @param {string} code */
  holds(code) {
    return this.#down.has(code);
  }

  get locked() {
    return document.pointerLockElement === this.canvas;
  }

  /**
   * Returns the input, and forgets the presses in it.
   * @param {number} seen the serial of the frame on the screen
   * @returns {Input}
   */
  take(seen) {
    const axis = (/** @type {string} */ more, /** @type {string} */ less) => Number(this.#down.has(more)) - Number(this.#down.has(less));
    const held = [...this.#down].reduce((bits, code) => bits | (this.bits.get(code) ?? 0), 0), pressed = this.#pressed;
    this.#pressed = 0;
    return { seen, forward: axis("KeyW", "KeyS"), strafe: axis("KeyD", "KeyA"), yaw: this.yaw, pitch: this.pitch, held, pressed };
  }
}
