import { defineFeature } from "../../platform/feature.ts";
import { modelEndpoints } from "./models.ts";
import { openaiEndpoints } from "./openai/index.ts";

export const chat = defineFeature({ routes: [...modelEndpoints, ...openaiEndpoints] });
