import { expect, onTestFinished, test, vi } from "vitest";
import type { ModelChunk } from "../../contracts/model-port.ts";
import { ChunkPacer } from "../../native-host/engine/answer/chunk-pacer.ts";

test("fast pieces are joined in order, the first of a kind is not held, and none is held for long", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent: ModelChunk[] = [];
  const pacer = new ChunkPacer((chunk) => sent.push(chunk));
  const texts = () => sent.map((chunk) => ("text" in chunk ? chunk.text : chunk.type));
  for (const text of "abc") pacer.push({ type: "reasoning", text });
  for (const text of "def") pacer.push({ type: "text", text });
  expect(texts()).toEqual(["a", "bc", "d"]);
  vi.advanceTimersByTime(200);
  expect(texts()).toEqual(["a", "bc", "d", "ef"]);
  vi.advanceTimersByTime(200);
  pacer.push({ type: "text", text: "g" });
  expect(texts().at(-1)).toBe("g");
});
