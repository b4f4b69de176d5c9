// The library entry. Each function imports its implementation on first call, so this module has no side effects.
import type { Answer, Diagnosis, RunResult, RunSummary, Step } from "../src/types.ts";
import type { AskOptions, ForgetOptions, ForgetResult, ResearchOptions, ResumeOptions, StoreOptions } from "./api.ts";

export type { Depth, RunOptions } from "../src/config/options.ts";
export { DossierError, type ErrorCode } from "../src/errors.ts";
export type { RunEvent } from "../src/events.ts";
export type { Chunk, Engine, EngineRequest, Message } from "../src/model/types.ts";
export type { Hit, SearchProvider, SearchRequest } from "../src/search/types.ts";
export type {
  Answer,
  Clarification,
  Diagnosis,
  Exchange,
  Findings,
  PlanSection,
  RunResult,
  RunStatus,
  RunSummary,
  Step,
  Usage,
  Verdict,
} from "../src/types.ts";
export type {
  AskOptions,
  ForgetOptions,
  ForgetResult,
  ResearchOptions,
  ResumeOptions,
  StoreOptions,
  UserAnswer,
} from "./api.ts";

/** Throws a DossierError if the run cannot start. A later failure is reported in the result's `status` and `error`. */
export const research = async (question: string, options: ResearchOptions = {}): Promise<RunResult> =>
  (await import("./operations/research.ts")).research(question, options);

export const resume = async (id: string, options: ResumeOptions = {}): Promise<RunResult> =>
  (await import("./operations/research.ts")).resume(id, options);

export const ask = async (question: string, options: AskOptions = {}): Promise<Answer> =>
  (await import("./operations/ask.ts")).ask(question, options);

/** Newest first. */
export const list = async (options: StoreOptions = {}): Promise<RunSummary[]> =>
  (await import("./operations/saved-runs.ts")).listRuns(options);

export const show = async (id: string, options: StoreOptions = {}): Promise<RunResult> =>
  (await import("./operations/saved-runs.ts")).getRunResult(id, options);

export const steps = async (id: string, options: StoreOptions = {}): Promise<Step[]> =>
  (await import("./operations/saved-runs.ts")).listSteps(id, options);

export const exportRun = async (
  id: string,
  format: "md" | "html" | "json",
  options: StoreOptions = {},
): Promise<string> => (await import("./operations/saved-runs.ts")).exportRun(id, format, options);

/** Returns the whole ID. */
export const deleteRun = async (id: string, options: StoreOptions = {}): Promise<string> =>
  (await import("./operations/saved-runs.ts")).deleteRun(id, options);

/** Removes a file or directory, and the runs that read it, from the store. The file itself is not changed. */
export const forget = async (path: string, options: ForgetOptions = {}): Promise<ForgetResult> =>
  (await import("./operations/saved-runs.ts")).forget(path, options);

/** Saves `note` for the run's next round, whichever process executes it. */
export const steer = async (id: string, note: string, options: StoreOptions = {}): Promise<void> =>
  (await import("./operations/research.ts")).steer(id, note, options);

/** Ends the research after the current round. */
export const writeNow = async (id: string, options: StoreOptions = {}): Promise<void> =>
  (await import("./operations/research.ts")).writeNow(id, options);

export async function* doctor(options: ResearchOptions = {}): AsyncIterable<Diagnosis> {
  yield* (await import("./operations/doctor.ts")).doctor(options);
}

/** Internal API for Dossier's front ends. It may change in any release. */
export * as frontEnd from "./front-end.ts";
