import type { RunResult } from "../../src/types.ts";
import type { ResearchOptions, ResumeOptions, StoreOptions } from "../api.ts";
import { JobManager } from "../runtime/job-manager.ts";

export async function research(question: string, options: ResearchOptions): Promise<RunResult> {
  await using jobs = new JobManager(options);
  return await jobs.start(question, options).result;
}

export async function resume(id: string, options: ResumeOptions): Promise<RunResult> {
  await using jobs = new JobManager({ home: options.home, env: options.env });
  const job = await jobs.resume(id, options);
  return await job.result;
}

export async function steer(id: string, note: string, options: StoreOptions): Promise<void> {
  await using jobs = new JobManager(options);
  await jobs.steer(id, note);
}

export async function writeNow(id: string, options: StoreOptions): Promise<void> {
  await using jobs = new JobManager(options);
  await jobs.writeNow(id);
}
