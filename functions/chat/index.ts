import { defineFeature } from "../../platform/feature.ts";
import { anthropicEndpoints } from "./anthropic/index.ts";
import { modelEndpoints } from "./models.ts";
import { ollamaEndpoints } from "./ollama/index.ts";
import { ollamaModelEndpoints } from "./ollama/models.ts";
import { openaiEndpoints } from "./openai/index.ts";
import { respond, responseEndpoints } from "./responses/index.ts";

export const chat = defineFeature({
  routes: [
    modelEndpoints,
    openaiEndpoints,
    responseEndpoints,
    anthropicEndpoints,
    ollamaEndpoints,
    ollamaModelEndpoints,
  ].flat(),
  longJobs: { respond },
});
