import type { Token } from "node-llama-cpp";
import type { Walker } from "../grammar/walker.ts";
import type { Vocabulary } from "../prompt/vocabulary.ts";
import type { Ground, Guess } from "./odds.ts";

const spaces = " \t\n";
const mostCharacters = 160;
const forced: Ground = { prior: 0.95 };
const spacing: Ground = { prior: 0.85 };
/** The text's last token, which the model may join with what it writes next. */
const edge: Ground = { prior: 0.75 };

/** The last character that is not white space, and the white space since. */
type Tail = { mark: string; gap: string };

const extend = ({ mark, gap }: Tail, character: string): Tail =>
  spaces.includes(character) ? { mark, gap: gap + character } : { mark: character, gap: "" };

/** Follows an answer through its grammar, and says what the grammar leaves no choice about. */
export class ForcedText {
  readonly #vocabulary: Pick<Vocabulary, "bytes" | "encodeContinuation">;
  readonly #utf8 = new TextDecoder();
  /** White space is the model's choice, and it tends to repeat what it last put after the same mark. */
  readonly #habits = new Map([
    [":", " "],
    [",", " "],
    [">", "\n"],
  ]);
  #walker: Walker;
  #tail: Tail = { mark: "", gap: "" };

  constructor(walker: Walker, vocabulary: Pick<Vocabulary, "bytes" | "encodeContinuation">) {
    this.#walker = walker;
    this.#vocabulary = vocabulary;
  }

  read(token: Token): void {
    for (const character of this.#utf8.decode(this.#vocabulary.bytes(token), { stream: true })) {
      const { mark, gap } = this.#tail;
      const inFreeText = this.#walker.allows("~");
      if (!inFreeText && !spaces.includes(character)) {
        this.#habits.set(mark, gap);
        if (mark === "{" && gap.includes("\n")) this.#habits.set(",", gap);
      }
      this.#walker = this.#walker.after(character);
      this.#tail = extend(this.#tail, character);
    }
  }

  ahead(): Guess[] {
    let [walker, tail, text] = [this.#walker, this.#tail, ""];
    const chosen = new Set<number>();
    while (text.length < mostCharacters) {
      const certain = walker.only("");
      const character = certain ?? this.#usualSpace(walker, tail) ?? walker.only(spaces);
      if (character === undefined) break;
      if (certain === undefined) chosen.add(Buffer.byteLength(text));
      [walker, tail, text] = [walker.after(character), extend(tail, character), text + character];
    }
    // Most vocabularies join a space with the word after it.
    const tokens = text.trim() ? this.#vocabulary.encodeContinuation(text) : [];
    let end = 0;
    return tokens.map((token, index) => {
      const start = end;
      end += this.#vocabulary.bytes(token).length;
      if (index === tokens.length - 1) return { token, ground: edge };
      return { token, ground: [...chosen].some((at) => start <= at && at < end) ? spacing : forced };
    });
  }

  /** The guesses up to the first that the grammar refuses. */
  fitting(guesses: Guess[]): Guess[] {
    let walker = this.#walker;
    if (walker.lost) return guesses;
    const refused = guesses.findIndex(({ token }) => {
      walker = walker.after(Buffer.from(this.#vocabulary.bytes(token)).toString());
      return walker.lost;
    });
    return refused < 0 ? guesses : guesses.slice(0, refused);
  }

  #usualSpace(walker: Walker, { mark, gap }: Tail): string | undefined {
    const habit = this.#habits.get(mark) ?? "";
    // An indent's last space is usually in the next token.
    const space = habit.startsWith(gap) ? habit[gap.length] : /\n( {2})* $/.test(gap) ? " " : undefined;
    return space && walker.allows(space) && !walker.allows("~") ? space : undefined;
  }
}
