import { anthropicRoutes as routes } from "../../../contracts/chat/anthropic.ts";
import { eventStream, namedEvents } from "../../../platform/http/streams.ts";
import { chooseModel } from "../choose-model.ts";
import { dialectHandler } from "../dialect.ts";
import { countTokens, startGeneration } from "../generation.ts";
import { samplingOf, stopsOf } from "../translation/sampling.ts";
import { toAnswer, toEvents } from "./answer.ts";
import { anthropicError } from "./errors.ts";
import { toPrompt } from "./request.ts";

const handle = dialectHandler(anthropicError);

export const anthropicEndpoints = [
  handle(routes.messages, async (call) => {
    const { body } = call;
    const model = await chooseModel(call, body.model);
    const limits = { max_tokens: body.max_tokens, stop: stopsOf(body.stop_sequences) };
    const prompt = { ...toPrompt(body, model, call.warnings), ...limits, ...samplingOf(body) };
    const generation = await startGeneration(model, prompt, call);
    return body.stream
      ? eventStream(namedEvents(toEvents(generation)), (error) => ({ event: "error", data: anthropicError(error) }))
      : call.replyWhenDone(toAnswer(generation));
  }),

  handle(routes.countTokens, async (call) => {
    const model = await chooseModel(call, call.body.model);
    return { input_tokens: await countTokens(model, toPrompt(call.body, model, call.warnings), call) };
  }),
];
