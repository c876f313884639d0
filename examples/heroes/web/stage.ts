import { Mesh, type Object3D, Scene, SkinnedMesh } from "three";

/** A scene whose objects are named by keys, and go when they are no longer asked for. */
export class Stage extends Scene {
  #shown = new Map<string, { object: Object3D; since: number; lasts: number; age?: (share: number) => void }>();
  #now = 0;

  /** Keeps an object for this frame, making it if it is new. */
  keep<T extends Object3D>(key: string, make: () => T): T {
    const object = (this.#shown.get(key)?.object as T | undefined) ?? make();
    if (!object.parent) this.add(object);
    this.#shown.set(key, { object, since: this.#now, lasts: 0 });
    return object;
  }

  /** Shows an object for some milliseconds, unless one has that key. age is told what share of them has passed. */
  flash<T extends Object3D>(key: string, lasts: number, make: () => T, age: (object: T, share: number) => void) {
    if (this.#shown.has(key)) return;
    const object = make();
    this.add(object);
    this.#shown.set(key, { object, since: this.#now, lasts, age: (share) => age(object, share) });
  }

  /** Runs draw, which asks for all that a frame shows, and removes the rest. */
  update(draw: () => void) {
    this.#now = performance.now();
    draw();
    for (const [key, { object, since, lasts, age }] of this.#shown) {
      if (since + lasts >= this.#now) {
        age?.((this.#now - since) / lasts);
        continue;
      }
      this.#shown.delete(key);
      object.removeFromParent().traverse((part) => {
        if (part instanceof Mesh) part.geometry.dispose();
        if (part instanceof SkinnedMesh) part.skeleton.dispose();
      });
    }
  }
}
