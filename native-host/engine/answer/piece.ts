import type { ModelChunk } from "../../../contracts/model-port.ts";

export type Piece = Exclude<ModelChunk, { type: "start" | "finish" }>;
