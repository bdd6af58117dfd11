/** What the host and the engine process say to each other. One process holds one model. */
import type { ErrorDetail } from "../../contracts/errors.ts";
import type { LocalModel } from "../../contracts/local-models.ts";
import type { ModelChunk, ModelRequest } from "../../contracts/model-port.ts";
import type { EngineSettings } from "./settings.ts";

export type ModelFile = Pick<LocalModel, "id" | "path">;
export type Placement = { device: string; context_size: number; sequences: number; threads: number };

export type HostMessage =
  | { type: "load"; model: ModelFile; settings: EngineSettings }
  | { type: "generate"; id: number; request: ModelRequest }
  | { type: "cancel"; id: number };

export type EngineMessage =
  // From here until `loaded`, an abort is the file's fault.
  | { type: "opening" }
  | { type: "loaded"; placement: Placement }
  | { type: "load_failed"; error: ErrorDetail }
  | { type: "chunk"; id: number; chunk: ModelChunk }
  | { type: "done"; id: number; error?: ErrorDetail };
