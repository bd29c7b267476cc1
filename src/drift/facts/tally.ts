/** Counts hashes. Every word of a history passes through one, which a `Map` makes several times slower. */
export class Tally {
  /** Open addressing. A slot holds a place in the two lists, counted from 1, or 0 when it is free. */
  #slots = new Int32Array(1 << 12);
  #hashes = new Int32Array(1 << 11);
  #counts = new Int32Array(1 << 11);
  #size = 0;

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  readonly add = (hash: number): void => {
    const slot = this.#slotOf(hash);
    const place = this.#slots[slot] as number;
    if (place > 0) {
      (this.#counts[place - 1] as number)++;
      return;
    }
    this.#hashes[this.#size] = hash;
    this.#counts[this.#size] = 1;
    this.#slots[slot] = ++this.#size;
    if (this.#size === this.#hashes.length) this.#grow();
  };

  /** Does nothing for a hash that was never added. */
  readonly subtract = (hash: number): void => {
    const place = this.#slots[this.#slotOf(hash)] as number;
    if (place > 0) (this.#counts[place - 1] as number)--;
  };

  /** The hashes that were added more often than subtracted. It leaves the tally empty. */
  take(): Uint32Array {
    let kept = 0;
    // Newest first, so that no search runs into a slot that was just freed.
    for (let place = this.#size - 1; place >= 0; place--) this.#slots[this.#slotOf(this.#hashes[place] as number)] = 0;
    for (let place = 0; place < this.#size; place++) {
      if ((this.#counts[place] as number) > 0) this.#hashes[kept++] = this.#hashes[place] as number;
    }
    this.#size = 0;
    return new Uint32Array(this.#hashes.subarray(0, kept));
  }

  #slotOf(hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = (hash ^ (hash >> 15)) & mask;
    while (slots[slot] !== 0 && this.#hashes[(slots[slot] as number) - 1] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    const doubled = (list: Int32Array) => {
      const longer = new Int32Array(list.length * 2);
      longer.set(list);
      return longer;
    };
    this.#hashes = doubled(this.#hashes);
    this.#counts = doubled(this.#counts);
    this.#slots = new Int32Array(this.#slots.length * 2);
    for (let place = 0; place < this.#size; place++)
      this.#slots[this.#slotOf(this.#hashes[place] as number)] = place + 1;
  }
}
