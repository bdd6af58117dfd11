/** Knowledge in words, the same in the web app and in a terminal. */
import type { Collection, KnowledgeDocument } from "../contracts/knowledge.ts";
import { plural } from "../contracts/plural.ts";

const isEmbedding = ({ embedded, notice }: Collection): boolean => embedded < 1 && !notice;

export const isBusy = (collection: Collection): boolean => collection.pending > 0 || isEmbedding(collection);

export function describeCollection(collection: Collection): string {
  const { documents, pending, failed, embedded } = collection;
  const parts = [
    plural(documents, "document"),
    pending > 0 && `${pending.toLocaleString("en")} to index`,
    failed > 0 && `${failed.toLocaleString("en")} failed`,
    isEmbedding(collection) && `${Math.floor(100 * embedded)}% searchable by meaning`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function describeDocument({ state, progress, error, format, pages, passages }: KnowledgeDocument): string {
  if (state === "waiting") return "Waiting to be read";
  if (state === "indexing") return `Indexing, ${Math.floor(progress * 100)}%`;
  if (state === "failed") return `${error}${passages > 0 ? " What was indexed before is still searched." : ""}`;
  const length = pages && plural(pages, format === "pptx" ? "slide" : "page");
  return [length, passages > 0 ? plural(passages, "passage") : "no text to search"].filter(Boolean).join(" · ");
}
