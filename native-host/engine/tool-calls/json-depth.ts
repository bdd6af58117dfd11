/** Follows JSON text a character at a time, far enough to know where a value ends. */
export class JsonDepth {
  depth: number;
  inString = false;
  #escaped = false;

  constructor(depth: number) {
    this.depth = depth;
  }

  read(character: string): void {
    if (this.#escaped) this.#escaped = false;
    else if (character === '"') this.inString = !this.inString;
    else if (this.inString) this.#escaped = character === "\\";
    else if (character === "{" || character === "[") this.depth++;
    else if (character === "}" || character === "]") this.depth--;
  }
}
