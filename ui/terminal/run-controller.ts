import {
  frontEnd,
  type ResearchOptions,
  type ResumeOptions,
  type RunResult,
  type StoreOptions,
} from "../../graph/index.ts";

/** Addresses the `JobManager` on behalf of the one run that the terminal shows. */
export class RunController implements AsyncDisposable {
  private readonly storeOptions: StoreOptions;
  private jobManager: Promise<frontEnd.JobManager> | undefined;
  private currentJob: Promise<frontEnd.Job> | undefined;

  constructor(storeOptions: StoreOptions) {
    this.storeOptions = storeOptions;
  }

  /** The manager is created on first use, so that it does not delay the first frame. */
  private loadJobManager(): Promise<frontEnd.JobManager> {
    this.jobManager ??= frontEnd.createJobManager(this.storeOptions);
    return this.jobManager;
  }

  async startRun(question: string, options: ResearchOptions): Promise<RunResult> {
    this.currentJob = this.loadJobManager().then((jobManager) => jobManager.start(question, options));
    return (await this.currentJob).result;
  }

  /** `beforeResume` runs as part of the job, so that `cancelRun` also applies while it is pending. */
  async resumeRun(runId: string, options: ResumeOptions, beforeResume: () => Promise<void>): Promise<RunResult> {
    this.currentJob = Promise.all([this.loadJobManager(), beforeResume()]).then(([jobManager]) =>
      jobManager.resume(runId, options),
    );
    return (await this.currentJob).result;
  }

  async steerRun(note: string): Promise<void> {
    if (this.currentJob) await (await this.loadJobManager()).steer((await this.currentJob).id, note);
  }

  async writeNow(): Promise<void> {
    if (this.currentJob) await (await this.loadJobManager()).writeNow((await this.currentJob).id);
  }

  async cancelRun(): Promise<void> {
    // A job that failed to start has already rejected `startRun` or `resumeRun`.
    const job = await this.currentJob?.catch(() => undefined);
    await job?.cancel();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await (await this.jobManager)?.[Symbol.asyncDispose]();
  }
}
