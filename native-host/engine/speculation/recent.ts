/** The last few measurements. Their median ignores a step that another program held up. */
export class Recent {
  readonly #size: number;
  readonly #values: number[];

  constructor(size: number, values: number[] = []) {
    this.#size = size;
    this.#values = values;
  }

  get median(): number | undefined {
    return this.#values.toSorted((a, b) => a - b)[this.#values.length >> 1];
  }

  add(value: number): void {
    if (this.#values.push(value) > this.#size) this.#values.shift();
  }
}
