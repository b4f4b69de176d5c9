import pTimeout from "p-timeout";

/** Rejects, and aborts the task's signal, when `timeoutMs` passes without a call of `resetTimeout`. */
export async function runWithStallTimeout<Result>(
  timeoutMs: number,
  callerSignal: AbortSignal,
  task: (signal: AbortSignal, resetTimeout: () => void) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const signal = AbortSignal.any([callerSignal, controller.signal]);
  const timer = setTimeout(() => controller.abort(new Error(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
  try {
    // pTimeout rejects on abort even if the task ignores its signal.
    return await pTimeout(
      task(signal, () => void timer.refresh()),
      { milliseconds: Infinity, signal },
    );
  } finally {
    clearTimeout(timer);
  }
}
