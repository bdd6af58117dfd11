import type { LlamaModel, Token } from "node-llama-cpp";
import { refuse } from "../check-request.ts";

/** An id outside the vocabulary would abort llama.cpp. */
export function checkTokenIds(model: LlamaModel, ids: (number | string)[], param: string): Token[] {
  const count = model.fileInfo.metadata.tokenizer.ggml.tokens.length;
  const stranger = ids.find((id) => !/^\d+$/.test(String(id)) || Number(id) >= count);
  if (stranger !== undefined) refuse(param, `${stranger} is no token of this model. Use ids from 0 to ${count - 1}.`);
  return ids.map(Number) as Token[];
}
