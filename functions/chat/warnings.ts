const mostWarnings = 64;
const longestWarning = 500;
const longestHeader = 4000;

const isEmpty = (value: unknown): boolean => value === null || (Array.isArray(value) && value.length === 0);
const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** What a request asked for and did not get. */
export class Warnings {
  readonly #texts = new Set<string>();

  add(...texts: string[]): void {
    for (const text of texts) if (this.#texts.size < mostWarnings) this.#texts.add(text.slice(0, longestWarning));
  }

  /** Names each field, at any depth, that was sent and did not survive parsing. */
  addDroppedFields(sent: unknown, parsed: unknown, path = ""): void {
    if (sent === parsed || !isContainer(sent) || !isContainer(parsed)) return;
    if (Array.isArray(sent)) {
      for (const [index, item] of sent.entries()) this.addDroppedFields(item, parsed[index], `${path}[]`);
      return;
    }
    for (const [name, value] of Object.entries(sent)) {
      const inner = path ? `${path}.${name}` : name;
      if (Object.hasOwn(parsed, name)) this.addDroppedFields(value, parsed[name], inner);
      else if (!isEmpty(value)) this.add(`${inner} is not supported and was ignored`);
    }
  }

  list(): string[] | undefined {
    return this.#texts.size > 0 ? [...this.#texts] : undefined;
  }

  header(): string {
    return [...this.#texts]
      .join("; ")
      .slice(0, longestHeader)
      .replace(/[^ -~]/g, "?");
  }
}
