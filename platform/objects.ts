/** What handlers may ask of the Durable Objects. */
import type { SessionEvent, SessionOptions, SessionView, Source } from "../contracts/sessions.ts";

export interface SessionObject {
  /** Harmless to repeat. */
  create(id: string, agentId: string, options: SessionOptions): Promise<SessionView>;
  /** The one entrance. The message is on disk when this resolves, and a repeated key is harmless. */
  submit(key: string, text: string, source: Source): Promise<{ id: string; duplicate: boolean }>;
  view(): Promise<SessionView>;
  change(options: Partial<SessionOptions>): Promise<SessionView>;
  cancel(): Promise<void>;
  resume(): Promise<void>;
  /** The next page of events. With none yet, it waits a while for one and may come back empty. */
  eventsAfter(cursor: number): Promise<SessionEvent[]>;
  exportAll(): Promise<SessionExport>;
  importAll(data: SessionExport): Promise<void>;
  erase(): Promise<void>;
}

export interface SessionExport {
  events: SessionEvent[];
  receipts: { key: string; messageId: string; textDigest: string }[];
}

/** A job that runs at least once, at or after its time, so its receiver must ignore repeats. */
export interface Timer {
  /** Setting a name again replaces the timer. */
  name: string;
  dueAt: number;
  job: string;
  payload: unknown;
}

export interface QueuedJob {
  /** Starting a name that is already queued does nothing. */
  name: string;
  job: string;
  payload: unknown;
}

export interface JobsObject {
  /** The job is on disk when this resolves, and runs until it succeeds or is cancelled. */
  start(job: QueuedJob): Promise<void>;
  cancel(name: string): Promise<void>;
  exportAll(): Promise<QueuedJob[]>;
  importAll(jobs: QueuedJob[]): Promise<void>;
}

export interface AgentObject {
  /** Stores the timer, then runs whatever is due. */
  setTimer(timer: Timer): Promise<void>;
  exportAll(): Promise<Timer[]>;
  importAll(timers: Timer[]): Promise<void>;
  erase(): Promise<void>;
}
