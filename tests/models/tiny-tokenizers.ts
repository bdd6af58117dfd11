export const prompts = [
  "The harbour keeper counted 1234567 herons in 2024, and she didn't stop until the tide came in.",
  "def total(items):\n    return sum(item.price for item in items)  # 19.99 each\n\n\nprint(total([]))",
  "Grüße aus Köln! ¿Dónde está la estación? 東京は晴れです。 Привет 🦉 café",
  "I'LL say it's   odd , isn't it ?\tTabs\r\nand camelCaseWords/paths/too.",
  "<|im_start|>user\nName three planets, and say which is the largest.<|im_end|>\n<|im_start|>assistant\nMars, Venus and Jupiter. The largest of them is Jupiter.",
];

const contractions = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
const rest = String.raw`| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
const wordRule = (digits) => String.raw`${contractions}|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}${rest}`;
const specials = ["<unk>", "<s>", "</s>", "<stop>"];
const added = specials.map((content, id) => ({
  id,
  content,
  special: true,
  single_word: false,
  lstrip: false,
  rstrip: false,
  normalized: false,
}));
const startsWithBos = {
  type: "TemplateProcessing",
  single: [{ SpecialToken: { id: "<s>", type_id: 0 } }, { Sequence: { id: "A", type_id: 0 } }],
  pair: [{ Sequence: { id: "A", type_id: 0 } }, { Sequence: { id: "B", type_id: 0 } }],
  special_tokens: { "<s>": { id: "<s>", ids: [1], tokens: ["<s>"] } },
};

/** Learns merges across word boundaries too, so that a wrong rule for splitting words gives other tokens. */
function learnMerges(symbols, count) {
  const merges = [];
  while (merges.length < count) {
    const pairs = Map.groupBy(
      symbols.slice(1).map((right, at) => `${symbols[at]} ${right}`),
      (pair) => pair,
    );
    const longest = 4;
    const [best] = [...pairs]
      .filter(([pair]) => pair.length <= longest + 1)
      .reduce((a, b) => (b[1].length > a[1].length ? b : a));
    merges.push(best);
    symbols = ` ${symbols.join("  ")} `
      .replaceAll(` ${best.replace(" ", "  ")} `, () => ` ${best.replace(" ", "")} `)
      .trim()
      .split("  ");
  }
  return merges;
}

const numbered = (tokens) => Object.fromEntries([...new Set(tokens)].map((token, id) => [token, id]));
const joined = (merges) => merges.map((merge) => merge.replace(" ", ""));

function byteLevel(digits, extra) {
  let unprintable = 256;
  const alphabet = Array.from({ length: 256 }, (_, byte) =>
    String.fromCodePoint(byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173 ? unprintable++ : byte),
  );
  const merges = learnMerges(
    [...Buffer.from(prompts.join(""))].map((byte) => alphabet[byte]),
    110,
  );
  const bytes = { type: "ByteLevel", add_prefix_space: false, trim_offsets: false, use_regex: false };
  const split = { type: "Split", pattern: { Regex: wordRule(digits) }, behavior: "Isolated", invert: false };
  const vocab = numbered([...specials, ...alphabet, ...joined(merges)]);
  return {
    added_tokens: added,
    normalizer: extra.normalizer,
    pre_tokenizer: { type: "Sequence", pretokenizers: [split, bytes] },
    post_processor: extra.post_processor,
    model: {
      type: "BPE",
      vocab,
      merges: extra.pairs ? merges.map((merge) => merge.split(" ")) : merges,
      ignore_merges: extra.ignore_merges,
    },
  };
}

function sentencePiece() {
  const symbols = [
    ...prompts
      .join("")
      .replace(/[^ -~]/g, "")
      .replaceAll(" ", "▁"),
  ];
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
  const pieces = [...new Set(joined(learnMerges(symbols, 60)))];
  const vocab = numbered([...specials, ...bytes, ...pieces, ...symbols]);
  // A SentencePiece vocabulary is written out as every way to join each piece, best piece first.
  const merges = pieces.flatMap((piece) =>
    [...piece]
      .map((_, at) => [piece.slice(0, at), piece.slice(at)])
      .filter((pair) => pair.every((half) => half in vocab)),
  );
  const normalizers = [
    { type: "Prepend", prepend: "▁" },
    { type: "Replace", pattern: { String: " " }, content: "▁" },
  ];
  return {
    added_tokens: added,
    normalizer: { type: "Sequence", normalizers },
    post_processor: startsWithBos,
    model: { type: "BPE", unk_token: "<unk>", byte_fallback: true, vocab, merges },
  };
}

/** Small tokenizer.json files with each family's pipeline. */
export const tinyTokenizers = {
  llama3: () => byteLevel(String.raw`\p{N}{1,3}`, { post_processor: startsWithBos, ignore_merges: true, pairs: true }),
  qwen: () => byteLevel(String.raw`\p{N}`, { normalizer: { type: "NFC" } }),
  granite: () => byteLevel(String.raw`\p{N}{1,3}`, { ignore_merges: false }),
  sentencePiece,
};
