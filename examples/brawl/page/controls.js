// The keyboard and the mouse. On the screen, X is to the right and Z is down. Keys are
// named by position, so WASD is in the same place on any layout.
import { heading } from "afterblow";

import { camera } from "./scene.js";
import { element, rules } from "./shared.js";

const box = /** @type {HTMLInputElement} */ (element("shout"));
/** @type {Record<string, number>} */
const buttons = { Space: rules.slam, Mouse: rules.throw };
/** @type {Set<string>} */
const down = new Set();
// pressed is since the last frame, so that a quick tap counts. The pointer is from the middle of the window.
let pressed = 0, pointerX = 0, pointerY = 0;

/** @param {string} key */
function press(key) {
  down.add(key);
  pressed |= buttons[key] ?? 0;
}

addEventListener("keydown", (e) => !e.repeat && e.target !== box && press(e.code));
addEventListener("keyup", (e) => down.delete(e.code));
element("floe").addEventListener("mousedown", (e) => e.button === 0 && press("Mouse"));
addEventListener("mouseup", () => down.delete("Mouse"));
addEventListener("mousemove", (e) => ([pointerX, pointerY] = [e.clientX - innerWidth / 2, e.clientY - innerHeight / 2]));
// A key that comes up in another window is never heard of.
addEventListener("blur", () => down.clear());

/** Faces the pointer, and skates the way that the keys say, whatever the facing. */
export function input() {
  const any = (/** @type {string[]} */ ...keys) => Number(keys.some((key) => down.has(key)));
  const yaw = Math.atan2(pointerX / camera.zoom - camera.self.x, pointerY / camera.zoom - camera.self.z);
  const way = { x: any("KeyD", "ArrowRight") - any("KeyA", "ArrowLeft"), z: any("KeyS", "ArrowDown") - any("KeyW", "ArrowUp") };
  const now = { ...heading(yaw, way), yaw, pressed, held: any("Space") * rules.slam | any("Mouse") * rules.throw };
  pressed = 0;
  return now;
}

/**
 * Makes Enter open the text box, and Enter again hand over what it holds.
 * @param {(text: string) => void} say
 */
export function onShout(say) {
  box.maxLength = rules.maxShout;
  addEventListener("keydown", (e) => {
    if (e.key !== "Enter" || e.isComposing) return;
    if (e.target !== box) return box.focus();
    if (box.value) say(box.value);
    box.value = "";
    box.blur();
  });
}
