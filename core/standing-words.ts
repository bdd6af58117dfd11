/** Chooses which of the owner's own words outlive a compaction. No model rewrites them, so none can lose them. */
import type { Compaction, SessionMessage } from "../contracts/sessions.ts";
import { withoutEvent } from "./quoted-event.ts";
import { estimateText } from "./tokens.ts";

type Passage = Compaction["kept"][number];

/** What goes last when there is not room for all. */
const ranks = { remark: 1, pastedRule: 2, opening: 3, rule: 4, request: 5 };
const typedLength = 600;
const edgeSentences = 2;

const ruleWords = new RegExp(
  `(?<!\\p{L})(${[
    "never|always|don['’]?t|do not|must|mustn['’]t|should(n['’]t)?|only|avoid|remember|important|rules?|make sure|ensure",
    "from now on|going forward|no longer|stop|keep|leave|prefer|call me|my name|without asking|under no|at all times",
    "nunca|siempre|sempre|jamais|toujours|niemals|nie|immer|mai|nooit|altijd|asla|никогда|всегда",
  ].join("|")})(?!\\p{L})|不要|永远|必须|始终|絶対|必ず|常に|절대|항상`,
  "iu",
);
const identifier = /\b[A-Z]+-\d+\b|#\d+\b/;
const isRule = (passage: string): boolean => ruleWords.test(passage) || identifier.test(passage);

const sentences = new Intl.Segmenter("en", { granularity: "sentence" });
// Segmenting takes quadratic time in a very long line.
const sentencesOf = (text: string): string[] =>
  (text.match(/[^\n]{1,4000}/g) ?? [])
    .flatMap((line) => Array.from(sentences.segment(line), ({ segment }) => segment.trim()))
    .filter(Boolean);

/** A short message is kept whole. In a long one, what was typed is mostly at the edges, around what was pasted. */
function passagesOf(text: string, floor: number, quotes: string[]): Passage[] {
  const quoted = (passage: string): boolean =>
    quotes.some((quote) => passage.includes(quote) || quote.includes(passage));
  const rankOf = (passage: string, typed: boolean): number => {
    if (typed) return Math.max(floor, isRule(passage) || quoted(passage) ? ranks.rule : ranks.remark);
    return quoted(passage) ? ranks.opening : isRule(passage) ? ranks.pastedRule : 0;
  };
  if (text.length <= typedLength) return [{ text: text.trim(), rank: rankOf(text, true) }];
  const all = sentencesOf(text);
  return all.flatMap((sentence, at) => {
    const typed = at < edgeSentences || at >= all.length - edgeSentences;
    const passage = sentence.slice(0, typedLength).toWellFormed();
    const rank = rankOf(passage, typed) || (floor > 0 ? ranks.remark : 0);
    return rank > 0 ? [{ text: passage, rank }] : [];
  });
}

export interface Sources {
  earlier: Passage[] | undefined;
  replaced: SessionMessage[];
  /** The message that the running turn answers. */
  requestId: string | undefined;
  /** What the summary's writer took for standing instructions. They count only where the owner did write them. */
  quotes: string[];
}

export function standingWords({ earlier, replaced, requestId, quotes }: Sources, budget: number): Passage[] {
  const said = replaced.flatMap((message) => (message.role === "user" && !message.from ? [message] : []));
  const fresh = said.flatMap(({ id, text, source }, at) =>
    passagesOf(
      source === "rule" ? withoutEvent(text) : text,
      id === requestId ? ranks.request : !earlier && at === 0 ? ranks.opening : 0,
      quotes,
    ),
  );
  // Once a later message has come, an old request is as good as its wording.
  const carried = (earlier ?? []).map((passage) =>
    passage.rank === ranks.request && said.length > 0
      ? { ...passage, rank: isRule(passage.text) ? ranks.rule : ranks.opening }
      : passage,
  );
  const byText = new Map<string, Passage>();
  for (const { text, rank } of [...carried, ...fresh]) {
    const best = Math.max(rank, byText.get(text)?.rank ?? 0);
    // What is said again takes its later place, since a later rule overrides an earlier.
    byText.delete(text);
    byText.set(text, { text, rank: best });
  }
  const passages = [...byText.values()];
  // Among rules the oldest stay, so that what has survived once goes on surviving. Among remarks the newest do.
  const byClaim = passages
    .map((passage, at) => ({ passage, order: passage.rank === ranks.remark ? -at : at }))
    .sort((a, b) => b.passage.rank - a.passage.rank || a.order - b.order);
  let left = budget;
  const chosen = new Set<Passage>();
  for (const { passage } of byClaim) {
    const size = estimateText(passage.text) + 1;
    if (size > left) continue;
    left -= size;
    chosen.add(passage);
  }
  return passages.filter((passage) => chosen.has(passage));
}
