import type { RetryPolicy } from "../retry.ts";
import { ContextOverflowError, RateLimitError, RetryableModelError } from "./errors.ts";

const TRANSIENT_POLICY: RetryPolicy = { counterName: "transient", backoffMs: [200, 400] };
/** The prompt is refitted before each retry, so no delay is needed. */
const OVERFLOW_POLICY: RetryPolicy = { counterName: "overflow", backoffMs: [0, 0, 0, 0] };
const RATE_LIMIT_POLICY: RetryPolicy = {
  counterName: "rateLimit",
  backoffMs: [1000, 2000, 4000, 8000, 16_000],
  maxDelayMs: 10 * 60_000,
};

/** The delay that is suggested to the user after the last rate-limit retry, if the server sent no Retry-After. */
export const SUGGESTED_RETRY_DELAY_MS = 32_000;

export function getRetryPolicy(error: Error): RetryPolicy | undefined {
  if (error instanceof ContextOverflowError) return OVERFLOW_POLICY;
  if (error instanceof RateLimitError) return { ...RATE_LIMIT_POLICY, retryAfterMs: error.retryAfterMs };
  return error instanceof RetryableModelError ? TRANSIENT_POLICY : undefined;
}
