import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type frontEnd, type RunResult, type StoreOptions, show } from "../../graph/index.ts";
import { sendEvent, type ToolCall } from "./tool-call.ts";

/**
 * Forwards the job's progress to `call`, and returns its result, or its "running" state at `deadline`.
 * The job outlives the call, because many clients time out after 60 seconds. Cancelling the call cancels the job.
 */
export async function waitForJob(
  call: ToolCall,
  job: frontEnd.Job,
  deadline: number,
  storeOptions: StoreOptions,
): Promise<RunResult> {
  using cleanup = new DisposableStack();
  const { signal } = cleanup.adopt(new AbortController(), (controller) => controller.abort());
  cleanup.use(addAbortListener(call.signal, () => void job.cancel()));
  cleanup.use(job.subscribe((event) => sendEvent(call, event)));
  const getStateAtDeadline = async (): Promise<RunResult> => {
    await sleep(Math.max(0, deadline - performance.now()), undefined, { signal });
    await job.waitUntilRunning();
    signal.throwIfAborted();
    const result = await show(job.id, storeOptions);
    return result.status === "running" ? result : job.result;
  };
  return await Promise.race([job.result, getStateAtDeadline()]);
}
