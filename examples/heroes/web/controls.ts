import type { Input } from "afterblow";

/** The buttons of rules/game.go. */
const buttons: Record<string, number> = { Space: 1, Mouse0: 2, Mouse2: 4 };
const radiansPerPixel = 0.0025;

/** The keyboard and the mouse. */
export class Controls {
  yaw = 0;
  pitch = 0;
  hitboxes = false;
  #down = new Set<string>();
  /** Since the last frame, so that a quick tap counts. */
  #pressed = 0;
  #pick = -1;

  constructor(canvas: HTMLCanvasElement) {
    addEventListener("keydown", (e) => {
      if (e.code === "Tab" && document.pointerLockElement) e.preventDefault();
      if (!e.repeat) this.#press(e.code);
    });
    addEventListener("keyup", (e) => this.#down.delete(e.code));
    addEventListener("mouseup", (e) => this.#down.delete(`Mouse${e.button}`));
    addEventListener("blur", () => this.#down.clear());
    canvas.addEventListener("contextmenu", (e) => e.preventDefault());
    canvas.addEventListener("mousedown", async (e) => {
      if (document.pointerLockElement) return this.#press(`Mouse${e.button}`);
      try {
        await canvas.requestPointerLock();
      } catch {
        // Just after Esc a browser keeps the pointer, and the page goes on asking for a click.
      }
    });
    canvas.addEventListener("mousemove", (e) => {
      if (!document.pointerLockElement) return;
      this.yaw -= e.movementX * radiansPerPixel;
      this.pitch = Math.min(Math.max(this.pitch - e.movementY * radiansPerPixel, -1.55), 1.55);
    });
  }

  get wantsScores() {
    return this.#down.has("Tab");
  }

  #press(code: string) {
    this.#down.add(code);
    this.#pressed |= buttons[code] ?? 0;
    if (code === "KeyH") this.hitboxes = !this.hitboxes;
    if (code.startsWith("Digit")) this.#pick = Number(code.at(-1)) - 1;
  }

  /** Returns the input for the next frame. */
  take(): Partial<Input> {
    const axis = (more: string, less: string) => Number(this.#down.has(more)) - Number(this.#down.has(less));
    const held = [...this.#down].reduce((all, code) => all | (buttons[code] ?? 0), 0), pressed = this.#pressed;
    this.#pressed = 0;
    return { forward: axis("KeyW", "KeyS"), strafe: axis("KeyD", "KeyA"), yaw: this.yaw, pitch: this.pitch, held, pressed };
  }

  /** Returns the index of the hero that has been asked for since the last call, or -1. */
  takePick(): number {
    const pick = this.#pick;
    this.#pick = -1;
    return pick;
  }
}
