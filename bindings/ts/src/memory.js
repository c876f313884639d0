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
    const offset = this.uint32(at), length = this.uint32(at + 4);
    if (length === 0) return "";
    return /** @type {string | undefined} */ (this.#known(offset)) ?? this.#keep(offset, decoder.decode(new Uint8Array(this.#view.buffer, offset, length)));
  }

  /**
   * @template T
   * @param {number} at
   * @param {number} size
   * @param {(m: Memory, at: number) => T} read
   * @returns {T[]}
   */
  list(at, size, read) {
    const offset = this.uint32(at), length = this.uint32(at + 4);
    if (length === 0) return [];
    const known = /** @type {T[] | undefined} */ (this.#known(offset));
    if (known) return known;
    // Array.from takes several times as long as this loop.
    const items = [];
    for (let i = 0; i < length; i++) items.push(read(this, offset + i * size));
    return this.#keep(offset, items);
  }

  /** @param {number} offset */
  #known(offset) { return offset < this.#fixed ? this.#decoded.get(offset) : undefined; }

  /**
   * @template T
   * @param {number} offset
   * @param {T} value
   */
  #keep(offset, value) {
    if (offset < this.#fixed) this.#decoded.set(offset, value);
    return value;
  }
}
