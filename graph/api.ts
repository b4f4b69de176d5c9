import type { RunOptions } from "../src/config/options.ts";
import type { RunEvent } from "../src/events.ts";
import type { Engine } from "../src/model/types.ts";
import type { SearchProvider } from "../src/search/types.ts";
import type { Clarification, Exchange, PlanSection, RunSummary } from "../src/types.ts";

export interface StoreOptions {
  /** Defaults to DOSSIER_HOME, then to the platform's data directory. */
  home?: string;
  /** Read instead of `process.env`. */
  env?: Record<string, string | undefined>;
  /** If set, runs over custom sources or over documents outside these directories are neither listed nor found. */
  folders?: string[];
}

export interface ForgetOptions extends Omit<StoreOptions, "folders"> {
  /** Returns what would be removed, and removes nothing. */
  dryRun?: boolean;
}

export interface ForgetResult {
  /** Absolute paths. */
  files: string[];
  runs: RunSummary[];
}

export interface CallOptions
  extends Omit<StoreOptions, "folders">,
    Pick<RunOptions, "baseUrl" | "context" | "embedded"> {
  /** A model name, or a custom engine. */
  model?: string | Engine;
  signal?: AbortSignal;
  /** Asked before a call that uses no public source downloads the reranker and the entailment model. */
  confirmDownload?(byteCount: number): boolean | Promise<boolean>;
  onEvent?(event: RunEvent): void;
}

/** Text, an option's number, "" to skip or approve, or a changed plan. */
export type UserAnswer = string | PlanSection[];

interface InteractiveOptions {
  /** Custom sources. They replace the default provider, and are added to those in `search`. */
  sources?: SearchProvider[];
  /** If omitted, or if it returns undefined, the run pauses. */
  onQuestion?(clarification: Clarification): UserAnswer | undefined | Promise<UserAnswer | undefined>;
}

export interface ResearchOptions extends CallOptions, InteractiveOptions, Omit<RunOptions, "model"> {}

export interface ResumeOptions
  extends CallOptions,
    InteractiveOptions,
    Pick<RunOptions, "search" | "parallel" | "agentModel"> {
  answer?: UserAnswer;
}

export interface AskOptions extends CallOptions, StoreOptions, Pick<RunOptions, "language" | "evidenceTokens"> {
  /** Answers from this run's pages, as it read them. The default is all public pages and the newest private run. */
  run?: string;
  /** Answers from the current content of these files or directories. */
  docs?: string[];
  /** The conversation so far, oldest first. */
  history?: Exchange[];
}
