/** Keeps the values of the most recently used keys, so that memory stays bounded. */
export class RecentCache<V> {
  readonly #entries = new Map<string, { value: V; weight: number }>();
  readonly #capacity: number;
  #weight = 0;

  /** A value weighs 1, until `weigh` says otherwise. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string, make: () => V): V {
    const known = this.#entries.get(key);
    const entry = known ?? { value: make(), weight: 0 };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (!known) this.weigh(key, 1);
    return entry.value;
  }

  /** For a value whose size is known only after it was asked for. */
  weigh(key: string, weight: number): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#weight += weight - entry.weight;
    entry.weight = weight;
    for (const [oldest, { weight }] of this.#entries) {
      if (this.#weight <= this.#capacity || this.#entries.size === 1) break;
      this.#entries.delete(oldest);
      this.#weight -= weight;
    }
  }
}
