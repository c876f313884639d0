const decoder = new TextDecoder();

/** Memory reads a client's frames. What never changes is decoded once. */
export class Memory {
  #view = new DataView(new ArrayBuffer(0));
  #fixed = 0;
  /** @type {Map<number, unknown>} */
  #decoded = new Map();

  /** @param {Uint8Array<ArrayBuffer>} bytes The next frame. */
  open(bytes) {
    if (this.#view.buffer !== bytes.buffer) this.#view = new DataView(bytes.buffer);
    this.#fixed = this.uint32(4);
    return this;
  }

  /** @param {number} at */
  uint32(at) { return this.#view.getUint32(at, true); }
  /** @param {number} at */
  int32(at) { return this.#view.getInt32(at, true); }
  /** @param {number} at */
  float32(at) { return this.#view.getFloat32(at, true); }
  /** @param {number} at */
  float64(at) { return this.#view.getFloat64(at, true); }
  /** @param {number} at */
  bool(at) { return this.uint32(at) !== 0; }

  /** @param {number} at */
  text(at) {
    return this.#span(at, (offset, length) => (length ? decoder.decode(new Uint8Array(this.#view.buffer, offset, length)) : ""));
  }

  /**
   * @template T
   * @param {number} at
   * @param {number} size
   * @param {(at: number) => T} read
   */
  list(at, size, read) {
    return this.#span(at, (offset, length) => Array.from({ length }, (_, i) => read(offset + i * size)));
  }

  /**
   * @template T
   * @param {number} at
   * @param {(offset: number, length: number) => T} decode
   */
  #span(at, decode) {
    const offset = this.uint32(at), length = this.uint32(at + 4);
    if (length === 0 || offset >= this.#fixed) return decode(offset, length);
    if (!this.#decoded.has(offset)) this.#decoded.set(offset, decode(offset, length));
    return /** @type {T} */ (this.#decoded.get(offset));
  }
}
