/** Memory reads a client's frames. What never changes is decoded once. */
export class Memory {
    /** @param {Uint8Array<ArrayBuffer>} bytes The next frame. */
    open(bytes: Uint8Array<ArrayBuffer>): this;
    /** @param {number} at */
    uint32(at: number): number;
    /** @param {number} at */
    int32(at: number): number;
    /** @param {number} at */
    float32(at: number): number;
    /** @param {number} at */
    float64(at: number): number;
    /** @param {number} at */
    bool(at: number): boolean;
    /** @param {number} at */
    text(at: number): string;
    /**
     * @template T
     * @param {number} at
     * @param {number} size
     * @param {(m: Memory, at: number) => T} read
     * @returns {T[]}
     */
    list<T>(at: number, size: number, read: (m: Memory, at: number) => T): T[];
    #private;
}
