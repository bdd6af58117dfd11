import { getLlama, type Llama } from "node-llama-cpp";

/** Q8_0 moves a logit by up to a few tenths, so only a lead of this much must survive it. */
const clearLead = 0.5;

/** Q8_0 turns a vector a little, and a mistake in the import turns it a lot. */
export const leastCosine = 0.999;

let llama: Llama | undefined;

export async function loadModel(modelPath) {
  llama ??= await getLlama({ gpu: false, maxThreads: 1, logLevel: "error" });
  return llama.loadModel({ modelPath });
}

/** Counts where the engine, on an imported GGUF, agrees with what reference.py recorded. */
export async function compareWithReference(modelPath, prompts, reference) {
  await using model = await loadModel(modelPath);
  await using context = await model.createContext({ contextSize: 512, threads: 1 });
  const sequence = context.getSequence();
  const counts = { wrongTokens: 0, wrongText: 0, positions: 0, sameChoice: 0, clear: 0, sameClearChoice: 0 };
  for (const [index, recorded] of reference.entries()) {
    const [tokens, choices, leads] = [recorded.tokens, recorded.choices, recorded.leads].map((list) =>
      list.split(" ").map(Number),
    );
    const own = model.tokenize(prompts[index], true);
    if ([...(model.tokens.shouldPrependBosToken ? [model.tokens.bos] : []), ...own].join() !== tokens.join())
      counts.wrongTokens++;
    if (model.detokenize(own, true).trimStart() !== prompts[index].trimStart()) counts.wrongText++;
    await sequence.clearHistory();
    const steps = await sequence.controlledEvaluate(tokens.map((token) => [token, { generateNext: { token: true } }]));
    for (const [position, step] of steps.entries()) {
      const [same, clear] = [step.next.token === choices[position], leads[position] >= clearLead];
      counts.positions++;
      counts.sameChoice += Number(same);
      counts.clear += Number(clear);
      counts.sameClearChoice += Number(same && clear);
    }
  }
  return counts;
}

/** How the engine's vectors differ from those that reference.py recorded. */
export async function compareVectors(modelPath, prompts, reference) {
  await using model = await loadModel(modelPath);
  await using context = await model.createEmbeddingContext({ threads: 1 });
  const found = { wrongTokens: 0, leastCosine: 1 };
  for (const [index, { tokens, vector }] of reference.entries()) {
    if (model.tokenize(prompts[index]).join() !== tokens.split(" ").slice(1, -1).join()) found.wrongTokens++;
    const embedding = await context.getEmbeddingFor(prompts[index]);
    found.leastCosine = Math.min(found.leastCosine, embedding.calculateCosineSimilarity(vector.split(" ").map(Number)));
  }
  return found;
}
