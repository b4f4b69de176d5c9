import { expect, test } from "vitest";
import { parseRetryAfterMs, runWithRetries } from "../../src/retry.ts";

/** Fails once with each of `policies`, then succeeds. */
async function runAttempts(policies) {
  const delaysMs = [];
  const result = await runWithRetries(
    async (attemptNumber) => {
      if (attemptNumber > policies.length) return "success";
      throw new Error(`attempt ${attemptNumber}`, { cause: policies[attemptNumber - 1] });
    },
    {
      signal: new AbortController().signal,
      getPolicy: ({ cause }) => cause,
      onRetry: (_, delayMs) => delaysMs.push(delayMs),
    },
  ).catch(({ message }) => message);
  return [result, delaysMs];
}

const POLICY = { counterName: "a", backoffMs: [1, 2], maxDelayMs: 5 };

test.for([
  ["the backoff length limits the retry count", [POLICY, POLICY, POLICY], ["attempt 3", [1, 2]]],
  ["an error without a policy is not retried", [undefined], ["attempt 1", []]],
  ["each counter has its own count", [POLICY, POLICY, { ...POLICY, counterName: "b" }], ["success", [1, 2, 1]]],
  ["Retry-After replaces the backoff delay", [{ ...POLICY, retryAfterMs: 5 }], ["success", [5]]],
  ["a delay above maxDelayMs ends the retries", [{ ...POLICY, retryAfterMs: 6 }], ["attempt 1", []]],
])("%s", async ([, policies, expected]) => {
  expect(await runAttempts(policies)).toEqual(expected);
});

test.for([
  ["2", 2000],
  ["1.5", 1500],
  ["Wed, 21 Oct 2015 07:28:00 GMT", 0],
  ["soon", undefined],
  [null, undefined],
])("Retry-After %j is %j ms", ([header, expectedMs]) => {
  expect(parseRetryAfterMs(header)).toBe(expectedMs);
});
