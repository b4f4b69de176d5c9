import { setTimeout as sleep } from "node:timers/promises";
import { validateText } from "../../src/config/options.ts";
import type { RunEvent } from "../../src/events.ts";
import { createRunId } from "../../src/store/run-id.ts";
import type { RunResult } from "../../src/types.ts";
import type { ResearchOptions, ResumeOptions, StoreOptions, UserAnswer } from "../api.ts";
import { findVisibleRun } from "./access.ts";
import { ActiveJob } from "./active-job.ts";
import { restoreEvent } from "./event-log.ts";
import type { Job } from "./job.ts";
import { Runtime } from "./runtime.ts";

const POLL_INTERVAL_MS = 200;

// LangGraph is imported with the first job, so that an idle front end does not pay for it.
const importExecutors = (): Promise<typeof import("./execute-job.ts")> => import("./execute-job.ts");

/**
 * Starts and controls the runs of one store for any front end. Concurrent jobs share one Runtime, which is closed
 * whenever none needs it. Every `id` parameter also accepts a unique prefix.
 */
export class JobManager implements AsyncDisposable {
  private readonly options: StoreOptions;
  private readonly jobs = new Map<string, ActiveJob>();
  private sharedRuntime: Runtime | undefined;
  private scopeCount = 0;
  private isDisposed = false;

  constructor({ home, env, folders }: StoreOptions) {
    this.options = { home, env, folders };
  }

  /** Starts a new run. An invalid `question` or option rejects the job's `result`. */
  start(question: string, options: ResearchOptions = {}): Job {
    return this.launchJob(createRunId(), options, this.openScope(), async (job, runtime) =>
      (await importExecutors()).executeNewRun(job, runtime, question, { env: this.options.env, ...options }),
    );
  }

  /** Continues a saved run. If this manager is already executing it, returns that job and ignores `options`. */
  async resume(id: string, options: ResumeOptions = {}): Promise<Job> {
    await using runtime = this.openScope();
    const runId = this.resolveRunId(runtime, id);
    while (this.jobs.get(runId)?.isEnding) await Promise.allSettled([this.jobs.get(runId)?.result]);
    return (
      this.jobs.get(runId) ??
      this.launchJob(runId, options, this.openScope(), async (job, jobRuntime) =>
        (await importExecutors()).executeSavedRun(job, jobRuntime, { env: this.options.env, ...options }),
      )
    );
  }

  /** Answers the clarification of a paused run and resumes it. */
  answer(id: string, answer: UserAnswer, options: ResumeOptions = {}): Promise<Job> {
    return this.resume(id, { ...options, answer });
  }

  /**
   * Yields the stored events whose `sequence` exceeds `afterSequence`, then new events until the run stops executing.
   * A run in another process is followed through the store, so its transient events are absent.
   */
  async *attach(id: string, afterSequence = 0, signal?: AbortSignal): AsyncGenerator<RunEvent, void> {
    await using runtime = this.openScope();
    const { store } = runtime;
    const runId = this.resolveRunId(runtime, id);
    let lastSequence = afterSequence;
    while (!this.isDisposed) {
      // No await precedes the first yield, so the replayed and the live events have no gap or overlap.
      const job = this.jobs.get(runId);
      const liveEvents = job?.followEvents(signal);
      if (liveEvents) runtime.resources.defer(async () => void (await liveEvents.return?.()));
      const isExecuting = store.runs.isLocked(runId);
      const replayedEvents = [...store.getEvents(runId).listAfter(lastSequence), ...(job?.eventLog.unsavedEvents ?? [])]
        .filter(({ sequence }) => sequence > lastSequence)
        .map((event) => restoreEvent(store, runId, event));
      yield* replayedEvents;
      lastSequence = replayedEvents.at(-1)?.sequence ?? lastSequence;
      if (job && liveEvents) {
        for await (const events of liveEvents) yield* events;
        await job.result;
        return;
      }
      if (!isExecuting) return;
      await sleep(POLL_INTERVAL_MS, undefined, { signal });
    }
  }

  /** Interrupts the run if this manager is executing it, and resolves when it has stopped. It stays resumable. */
  async cancel(id: string): Promise<void> {
    await using runtime = this.openScope();
    await this.jobs.get(this.resolveRunId(runtime, id))?.cancel();
  }

  /** Saves `note` for the run's next round, whichever process executes it. */
  async steer(id: string, note: string): Promise<void> {
    await using runtime = this.openScope();
    runtime.store.runs.addNote(await this.waitForSavedRun(runtime, id), validateText(note, "note"));
  }

  /** Ends the research after the current round, whichever process executes it. */
  async writeNow(id: string): Promise<void> {
    await using runtime = this.openScope();
    runtime.store.runs.requestWriteNow(await this.waitForSavedRun(runtime, id));
  }

  /** Cancels every job, waits for their outcomes and closes the runtime. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.isDisposed = true;
    await Promise.all(this.jobs.values().map((job) => job.cancel()));
    await this.sharedRuntime?.[Symbol.asyncDispose]();
  }

  private openScope(): Runtime {
    if (this.isDisposed) throw new Error("The JobManager is disposed");
    this.sharedRuntime ??= new Runtime(this.options);
    const { sharedRuntime } = this;
    const scope = sharedRuntime.createScope();
    this.scopeCount++;
    scope.resources.defer(async () => {
      if (--this.scopeCount > 0) return;
      this.sharedRuntime = undefined;
      await sharedRuntime[Symbol.asyncDispose]();
    });
    return scope;
  }

  /** A new job has an ID before the store has its row. */
  private resolveRunId(runtime: Runtime, id: string): string {
    return this.jobs.has(id) ? id : findVisibleRun(runtime.store, id, this.options.folders).id;
  }

  private async waitForSavedRun(runtime: Runtime, id: string): Promise<string> {
    await this.jobs.get(id)?.waitUntilRunning();
    return findVisibleRun(runtime.store, id, this.options.folders).id;
  }

  /** The job takes ownership of `scope`. */
  private launchJob(
    runId: string,
    options: ResumeOptions,
    scope: Runtime,
    execute: (job: ActiveJob, runtime: Runtime) => Promise<RunResult>,
  ): Job {
    const job = new ActiveJob(runId, options, async (activeJob) => {
      using registration = new DisposableStack();
      registration.defer(() => this.jobs.delete(runId));
      await using runtime = scope;
      return await execute(activeJob, runtime);
    });
    this.jobs.set(runId, job);
    return job;
  }
}
