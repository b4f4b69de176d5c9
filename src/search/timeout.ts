import pTimeout from "p-timeout";
import { type Environment, getSetting } from "../config/environment.ts";
import { parseInteger } from "../config/options.ts";
import { SearchError } from "./errors.ts";

const TIMEOUT_VARIABLE = "DOSSIER_SEARCH_TIMEOUT_SECONDS";
const DEFAULT_TIMEOUT_SECONDS = 90;

export const readSearchTimeoutMs = (env: Environment): number =>
  (parseInteger(TIMEOUT_VARIABLE, getSetting(env, TIMEOUT_VARIABLE), 1, 3600) ?? DEFAULT_TIMEOUT_SECONDS) * 1000;

/** The timeout of one query to one provider, shared by all attempts. Queueing and retry delays do not count. */
export class SearchTimeout {
  private readonly timeoutMs: number;
  private elapsedMs = 0;

  constructor(timeoutMs: number) {
    this.timeoutMs = timeoutMs;
  }

  /** On timeout, rejects even if `attempt` ignores the abort signal that it receives. */
  async runAttempt<Result>(attempt: (signal: AbortSignal) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const controller = new AbortController();
    const startedAt = performance.now();
    try {
      return await pTimeout(Promise.try(attempt, AbortSignal.any([signal, controller.signal])), {
        milliseconds: Math.max(1, this.timeoutMs - this.elapsedMs),
        signal,
        fallback: (): never => {
          const error = new SearchError(
            "timeout",
            `timed out after ${this.timeoutMs / 1000} s; see ${TIMEOUT_VARIABLE}`,
          );
          controller.abort(error);
          throw error;
        },
      });
    } finally {
      this.elapsedMs += performance.now() - startedAt;
    }
  }
}
