type Tokens = ArrayLike<number>;

/** The end of a prompt opens the model's turn, and the next prompt may spell that part differently. */
export const turnOpeningTokens = 8;

/** What a sequence or a file holds. */
export type Held = {
  tokens: Tokens;
  /** Only this caller's prompts may use it, since a hit tells what was asked before. */
  caller: string;
  /** Deleting this chat deletes it. */
  chat: string;
  /** A prompt that shares this many tokens continues the same chat, and has no more use for the rest. */
  stem: number;
};

export type Tags = Pick<Held, "caller" | "chat">;

export function sharedLength(a: Tokens, b: Tokens): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}

export function continues(tokens: Tokens, held: Held): boolean {
  return held.stem > 0 && sharedLength(tokens, held.tokens) >= Math.min(held.stem, held.tokens.length);
}
