import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";

export interface RetryPolicy {
  /** Errors whose policies have the same `counterName` share one retry count. */
  counterName: string;
  /** The delay before each retry. Its length is the maximum retry count. */
  backoffMs: number[];
  /** The server's Retry-After value, which replaces the backoff delay. */
  retryAfterMs?: number;
  /** A longer delay ends the retries. */
  maxDelayMs?: number;
}

interface RetryOptions {
  signal: AbortSignal;
  /** Returns undefined if `error` is not retryable. */
  getPolicy(error: Error): RetryPolicy | undefined;
  /** Called before each delay. */
  onRetry(error: Error, delayMs: number): void;
}

/** Retry-After holds either seconds or an HTTP date. */
export function parseRetryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const delayMs = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(delayMs) ? undefined : Math.max(0, delayMs);
}

/** Rejects with the last error when its policy allows no further retry. `attemptNumber` starts at 1. */
export function runWithRetries<Result>(
  runAttempt: (attemptNumber: number) => Promise<Result>,
  { signal, getPolicy, onRetry }: RetryOptions,
): Promise<Result> {
  const retryCounts = new Map<string, number>();
  // The count and the delay depend on the error, so p-retry's own limit and backoff are disabled.
  return pRetry(runAttempt, {
    retries: Infinity,
    minTimeout: 0,
    signal,
    shouldRetry: ({ error }) => {
      const policy = getPolicy(error);
      if (!policy) return false;
      const retryCount = retryCounts.get(policy.counterName) ?? 0;
      const backoffMs = policy.backoffMs[retryCount];
      if (backoffMs === undefined) return false;
      const delayMs = policy.retryAfterMs ?? backoffMs;
      if (delayMs > (policy.maxDelayMs ?? Infinity)) return false;
      retryCounts.set(policy.counterName, retryCount + 1);
      onRetry(error, delayMs);
      return sleep(delayMs, true, { signal });
    },
  });
}
