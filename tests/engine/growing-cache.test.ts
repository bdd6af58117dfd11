import { expect, test } from "vitest";
import { scratchFile } from "../../native-host/engine/cache/folder.ts";
import { openDevice } from "../../native-host/engine/loading/device.ts";
import { expectTokens, growUpTo } from "../../native-host/engine/loading/growing-cache.ts";
import { temporaryFolder } from "../support/folders.ts";
import { tinyModelFile } from "./tiny-model.ts";

test("a prompt that would grow the cache past the free memory is refused with both sizes", async () => {
  const llama = await openDevice(1, console.error);
  const model = await llama.loadModel({ modelPath: tinyModelFile("llama") });
  const context = await model.createContext({ contextSize: 256 });
  const folder = temporaryFolder();
  growUpTo(context, {
    window: 2048,
    bytesAtWindow: 2048e6,
    room: () => 300e6,
    scratchFile: () => scratchFile(folder, "tiny"),
  });
  expect(() => expectTokens(context, 1000)).toThrow(
    /^1000 tokens need 1.0 GB more memory and there is room for 300 MB/,
  );
  expectTokens(context, 400);
  const sequence = context.getSequence();
  await sequence.evaluateWithoutGeneratingNewTokens(Array(400).fill(300));
  expect(sequence.nextTokenIndex).toBe(400);
});
