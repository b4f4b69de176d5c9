import { MAX_QUESTION_CHARS, type RunOptions, validateText } from "../../src/config/options.ts";
import { requireDocuments } from "../../src/documents/directory-listing.ts";
import { DossierError, toDossierError } from "../../src/errors.ts";
import type { RunOutcomeEvent } from "../../src/events.ts";
import type { Setup } from "../../src/model/embedded/setup.ts";
import { lockRun } from "../../src/store/lock.ts";
import { isRunFinished, type Run } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import { QUERY_SCOPES, type QueryScope, type RunResult, type RunStatus } from "../../src/types.ts";
import type { CallOptions, ResearchOptions, ResumeOptions } from "../api.ts";
import type { ActiveJob } from "./active-job.ts";
import { answerThread, executeRun, type RunOutcome } from "./execute-run.ts";
import { buildRunResult } from "./run-result.ts";
import type { Runtime } from "./runtime.ts";
import { computeQueryScope, openServices, type Services } from "./services.ts";
import { validateCallOptions } from "./setup.ts";

const OUTCOME_TYPES: Partial<Record<RunStatus, RunOutcomeEvent["type"]>> = {
  paused: "paused",
  failed: "failed",
  interrupted: "cancelled",
};

const createJobSetup = (job: ActiveJob, { home }: Runtime, { env = process.env }: CallOptions): Setup => ({
  home,
  env,
  signal: job.signal,
  emit: (event) => job.publishEvent(job.eventLog.record(event)),
});

function buildOutcome(store: Store, id: string): RunOutcomeEvent {
  const result = buildRunResult(store, store.runs.find(id));
  return { type: OUTCOME_TYPES[result.status] ?? "completed", result };
}

/** Calls `execute` under the run's lock, saves the resulting status and publishes exactly one outcome. */
async function executeUnderLock(
  job: ActiveJob,
  store: Store,
  loadRun: () => Run,
  execute: (run: Run) => Promise<RunOutcome>,
): Promise<RunResult> {
  const { id } = job;
  using lock = lockRun(store.runs.getRunDirectory(id));
  // If the run cannot be created, there is no row in which to record the failure.
  const run = loadRun();
  job.eventLog.open(store);
  try {
    const { status, clarification } = await execute(run);
    store.runs.setStatus(id, status, { clarification });
  } catch (error) {
    const { code, message } = toDossierError(error);
    if (job.signal.aborted) store.runs.setStatus(id, "interrupted");
    else store.runs.setStatus(id, "failed", { error: { code, message } });
  }
  const outcome = buildOutcome(store, id);
  const event = job.eventLog.record(outcome);
  // A subscriber may resume or delete the run as soon as it receives the outcome.
  lock[Symbol.dispose]();
  job.publishEvent(event);
  return outcome.result;
}

function startGraph(run: Run, store: Store, services: Services, { onQuestion }: ResumeOptions): Promise<RunOutcome> {
  const { engine, providers, emit, queryScope } = services;
  store.getSearches(run.id).saveQueryScope(queryScope);
  const search = [...providers.map(({ name }) => name), ...(run.options.docs ? ["documents"] : [])];
  emit({
    type: "ready",
    model: engine.name,
    server: engine.server ?? "own engine",
    contextTokens: engine.contextTokens,
    search,
  });
  return executeRun(run, store, services, onQuestion);
}

export async function executeNewRun(
  job: ActiveJob,
  runtime: Runtime,
  input: string,
  callOptions: ResearchOptions,
): Promise<RunResult> {
  const question = validateText(input);
  const options = validateCallOptions(callOptions);
  requireDocuments(options.docs ?? []);
  const { store } = runtime;
  const setup = createJobSetup(job, runtime, callOptions);
  const services = await openServices(runtime, question, options, callOptions, setup);
  const customSourceNames = callOptions.sources?.map(({ name }) => name) ?? [];
  const createRun = (): Run => store.runs.create(job.id, question, options, customSourceNames);
  return executeUnderLock(job, store, createRun, (run) => {
    job.markRunning();
    setup.emit({ type: "started", question, resumed: false });
    return startGraph(run, store, services, callOptions);
  });
}

/** A resumed run may change its model, server and providers, but no option that defines the request. */
function mergeResumeOptions(run: Run, callOptions: ResumeOptions): RunOptions {
  const { baseUrl, context, embedded, search, parallel, agentModel, model, sources } = callOptions;
  const overrides = validateCallOptions({ baseUrl, context, embedded, search, parallel, agentModel, model });
  const missingSourceNames = run.customSourceNames.filter((name) => !sources?.some((source) => source.name === name));
  if (missingSourceNames.length > 0)
    throw new DossierError(
      "usage",
      `This run searches ${missingSourceNames.join(", ")}.`,
      "Resume it through the library, with the same `sources`.",
    );
  // The saved connection does not apply to another server, nor the saved model to the embedded engine.
  const connectionReset =
    overrides.baseUrl || overrides.embedded
      ? { baseUrl: undefined, embedded: undefined, model: overrides.embedded ? undefined : run.options.model }
      : {};
  return { ...run.options, ...connectionReset, ...overrides };
}

/** Saved queries may contain any text of `savedScope`, so a run cannot continue in a narrower scope. */
function checkQueryScope(savedScope: QueryScope, requestedScope: QueryScope): void {
  if (QUERY_SCOPES.indexOf(requestedScope) >= QUERY_SCOPES.indexOf(savedScope)) return;
  const origin = savedScope === "documents" ? "documents" : "a private source";
  throw new DossierError(
    "usage",
    `This run's queries were written from ${origin}, so they cannot go to ${requestedScope === "public" ? "the web" : "a custom source"}.`,
    `Start a new run with ${savedScope === "documents" && requestedScope === "public" ? "--docs and --search" : "all of its sources and providers"}.`,
  );
}

export async function executeSavedRun(
  job: ActiveJob,
  runtime: Runtime,
  callOptions: ResumeOptions,
): Promise<RunResult> {
  const { answer, sources, onQuestion } = callOptions;
  const { store } = runtime;
  const run = store.runs.find(job.id);
  if (isRunFinished(run)) {
    // This repeats the stored outcome, so it gets no new sequence number.
    const outcome = buildOutcome(store, run.id);
    job.publishEvent({ ...outcome, runId: run.id });
    return outcome.result;
  }
  if (typeof answer === "string" && answer.length > MAX_QUESTION_CHARS) validateText(answer, "answer");
  const setup = createJobSetup(job, runtime, callOptions);
  const options = mergeResumeOptions(run, callOptions);
  checkQueryScope(store.getSearches(run.id).getQueryScope(), computeQueryScope(options, setup.env, sources));
  const continueRun = async (): Promise<RunOutcome> => {
    setup.emit({ type: "started", question: run.question, resumed: true });
    const clarification = await answerThread(store, run.id, answer);
    if (clarification && !onQuestion) return { status: "paused", clarification };
    store.runs.setStatus(run.id, "running");
    job.markRunning();
    const services = await openServices(runtime, run.question, options, callOptions, setup);
    store.runs.setOptions(run.id, options);
    return startGraph({ ...run, options }, store, services, callOptions);
  };
  return executeUnderLock(job, store, () => run, continueRun);
}
