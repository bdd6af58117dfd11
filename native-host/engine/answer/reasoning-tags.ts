export type ReasoningTags = {
  open: string;
  close: string;
  /** The closing tag with the white space that the model is used to. */
  ending: string;
};

/** Also read from a model whose template does not mention them. */
export const thinkTags: ReasoningTags = { open: "<think>", close: "</think>", ending: "\n</think>\n\n" };

const harmonyClose = "<|end|><|start|>assistant";

const known: ReasoningTags[] = [
  { open: "<|channel|>analysis<|message|>", close: harmonyClose, ending: harmonyClose },
  { open: "<|channel>thought", close: "<channel|>", ending: "\n<channel|>" },
  { open: "[THINK]", close: "[/THINK]", ending: "[/THINK]" },
  { open: "<seed:think>", close: "</seed:think>", ending: "</seed:think>" },
  thinkTags,
];

/** A template that writes no reasoning may still strip it from the history, by its closing tag. */
export function reasoningTagsOf(template: string): ReasoningTags | undefined {
  return known.find(({ open, close }) => template.includes(open) || template.includes(close));
}
