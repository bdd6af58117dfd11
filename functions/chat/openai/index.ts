import { chatRequest, openaiRoutes } from "../../../contracts/chat/openai.ts";
import { handle } from "../../../platform/http/endpoint.ts";
import { eventStream, slowJson } from "../../../platform/http/streams.ts";
import { ignoredFields, startGeneration, withWarnings } from "../generation.ts";
import { toChunks, toCompletion } from "./answer.ts";
import { openaiError } from "./errors.ts";
import { toModelRequest } from "./request.ts";

export const openaiEndpoints = [
  handle(
    openaiRoutes.chat,
    async (call) => {
      const { body } = call;
      const generation = await startGeneration(call, toModelRequest(body));
      const response = body.stream
        ? eventStream(toChunks(generation, body.stream_options?.include_usage ?? false), (error) => ({
            data: openaiError(error),
          }))
        : await slowJson(toCompletion(generation), openaiError);
      return withWarnings(response, [...ignoredFields(body, chatRequest.shape), ...generation.warnings]);
    },
    openaiError,
  ),
];
