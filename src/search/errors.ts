import { parseRetryAfterMs, type RetryPolicy } from "../retry.ts";

/**
 * - `transient`: the query is retried.
 * - `invalid`, `timeout`: the query fails without a retry; later queries are still sent.
 * - `refused`, `quota_exceeded`: permanent for the run; no further query is sent, since that can prolong a block.
 */
type SearchErrorKind = "transient" | "invalid" | "timeout" | "refused" | "quota_exceeded";

const TRANSIENT_POLICY: RetryPolicy = { counterName: "search", backoffMs: [400, 800], maxDelayMs: 120_000 };
const RATE_LIMIT_BACKOFF_MS = [3000, 3000];

export class SearchError extends Error {
  readonly kind: SearchErrorKind;
  readonly retryPolicy?: RetryPolicy;

  constructor(
    kind: SearchErrorKind,
    message: string,
    retryPolicy = kind === "transient" ? TRANSIENT_POLICY : undefined,
  ) {
    super(message);
    this.kind = kind;
    this.retryPolicy = retryPolicy;
  }
}

export const createRateLimitError = (
  message: string,
  retryAfterMs: number | undefined,
  backoffMs = RATE_LIMIT_BACKOFF_MS,
): SearchError => new SearchError("transient", message, { ...TRANSIENT_POLICY, backoffMs, retryAfterMs });

export function createStatusError(
  status: number,
  retryAfter: string | null | undefined,
  hint = "",
  rateLimitBackoffMs?: number[],
): SearchError {
  if (status === 429)
    return createRateLimitError("it is rate-limited (HTTP 429)", parseRetryAfterMs(retryAfter), rateLimitBackoffMs);
  if (status >= 500) return new SearchError("transient", `HTTP ${status}`);
  return new SearchError(status === 400 ? "invalid" : "refused", `HTTP ${status}. ${hint}`.trim());
}
