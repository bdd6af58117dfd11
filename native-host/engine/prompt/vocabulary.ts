import { randomUUID } from "node:crypto";
import type { LlamaModel, Token } from "node-llama-cpp";

/** GPT-2's byte alphabet: a printable Latin-1 byte stands for itself, and the others follow U+0100 in order. */
const isPrintable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
const unprintableBytes = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !isPrintable(byte));

/** Text to tokens and back. */
export class Vocabulary {
  readonly bos: string;
  readonly eos: string;
  readonly #model: LlamaModel;
  readonly #spellings: readonly string[];
  readonly #specialStart: RegExp;
  /** Marks a place that no token may span. It is plain ASCII so that a template's filters pass it through. */
  readonly #seam = randomUUID();

  constructor(model: LlamaModel, templateSource: string) {
    this.#model = model;
    this.#spellings = model.fileInfo.metadata.tokenizer.ggml.tokens;
    this.bos = model.tokens.bosString ?? "";
    this.eos = model.tokens.eosString ?? "";
    const special = this.#spellings.filter((spelling, token) => {
      const { control, unknown, userDefined } = model.getTokenAttributes(token as Token);
      // Added tokens are also used for runs of spaces and HTML tags; only those that the template writes are syntax.
      return spelling.trim() !== "" && (control || unknown || (userDefined && templateSource.includes(spelling)));
    });
    const anySpecial = special.map((spelling) => spelling.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
    this.#specialStart = new RegExp(`(?=${anySpecial || "$"}).`, "gsu");
  }

  /** Makes any special token spelled out in `text` reach the model as the characters that were typed. */
  quote(text: string): string {
    return text.replace(this.#specialStart, `$&${this.#seam}`);
  }

  /** Tokenizes a whole prompt, in which special tokens count unless they were quoted. */
  encode(prompt: string): Token[] {
    const tokens = prompt
      .split(this.#seam)
      .flatMap((piece, index) => (index === 0 ? this.#model.tokenize(piece, true) : this.encodeContinuation(piece)));
    const { bos, shouldPrependBosToken } = this.#model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }

  /** Asks for what belongs between two texts, if the model was trained to say. */
  encodeGap(prefix: string, suffix: string): Token[] | undefined {
    const { infill } = this.#model.tokens;
    if (infill.prefix === null || infill.suffix === null || infill.middle === null) return undefined;
    const plain = (text: string) => this.encodeContinuation(text, false);
    return [...this.encode(""), infill.prefix, ...plain(prefix), infill.suffix, ...plain(suffix), infill.middle];
  }

  /** SentencePiece puts a space before any text, which a line break in front takes instead. */
  encodeContinuation(text: string, special = true): Token[] {
    const lineBreak = this.#model.tokenize("\n");
    const tokens = this.#model.tokenize(`\n${text}`, special);
    const separable = lineBreak.every((token, index) => tokens[index] === token);
    return separable ? tokens.slice(lineBreak.length) : this.#model.tokenize(text, special);
  }

  isControl(token: Token): boolean {
    return this.#model.getTokenAttributes(token).control;
  }

  // The library's detokenizer gives no partial characters, and for byte-level vocabularies it may tidy "a ? b" to "a? b".
  bytes(token: Token): Uint8Array {
    const spelling = this.#spellings[token] ?? "";
    const { control, unknown, byte, normal } = this.#model.getTokenAttributes(token);
    if (control || unknown) return Buffer.from(spelling);
    if (byte) return Buffer.from(spelling.slice("<0x".length, -1), "hex");
    if (normal && this.#model.fileInfo.metadata.tokenizer.ggml.model === "gpt2") {
      return Uint8Array.from(
        spelling,
        (letter) => unprintableBytes[letter.charCodeAt(0) - 256] ?? letter.charCodeAt(0),
      );
    }
    // With no token before it, a word would lose its leading space.
    return Buffer.from(this.#model.detokenize([token], false, this.#model.tokenize("a")));
  }
}
