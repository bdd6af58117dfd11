import type { z } from "zod";
import type { SessionOptions, SessionSummary } from "../contracts/sessions.ts";
import type { Tool } from "../core/tool.ts";
import type { Endpoint } from "./http/endpoint.ts";
import type { Platform } from "./index.ts";
import type { ModelSource } from "./models.ts";

export interface ToolContext {
  platform: Platform;
  workingFolder: string;
  effectId: string;
  signal: AbortSignal;
}

export function defineTool<Input extends z.ZodType>(tool: Tool<ToolContext, Input>): Tool<ToolContext> {
  return tool;
}

/** What a turn runs with. It starts as the chat's own choices, and each feature in order fills in its part. */
export interface TurnSetup {
  agentId: string;
  model: SessionOptions["model"];
  workingFolder: SessionOptions["working_folder"];
  system: string;
  tools: Tool<ToolContext>[];
}

export type Job = (platform: Platform, payload: never) => Promise<void>;

export interface JobRun {
  /** Aborts when the job is cancelled. */
  signal: AbortSignal;
  /** From 1. An attempt that a crash cut short counts. */
  attempt: number;
}

/** All that a feature adds to Roost. The router, the loop and the objects know features only by this shape. */
export interface Feature {
  routes?: Endpoint[];
  models?(platform: Platform): ModelSource;
  tools?: Tool<ToolContext>[];
  setUpTurn?(platform: Platform, setup: TurnSetup): Promise<Partial<TurnSetup>>;
  /** Run by timers, by name. */
  jobs?: Record<string, Job>;
  /** Run by `platform.jobs()`, by name, several at once and for as long as they take. */
  longJobs?: Record<string, (platform: Platform, payload: never, run: JobRun) => Promise<void>>;
  /** Called through the session's outbox, at least once, after its title or state changed. */
  sessionChanged?(platform: Platform, summary: SessionSummary, cursor: number): Promise<void>;
}

export function defineFeature(feature: Feature): Feature {
  return feature;
}
