import { buildFindings } from "../../src/report/findings.ts";
import type { Run } from "../../src/store/runs.ts";
import type { Store } from "../../src/store/store.ts";
import type { RunResult, Step, Usage } from "../../src/types.ts";

export function computeUsage(steps: Step[], searchCount: number, durationMs: number): Usage {
  const calls = steps.filter(({ kind }) => kind === "model");
  const sumTokens = (field: "promptTokens" | "outputTokens"): number =>
    calls.reduce((total, call) => total + call[field], 0);
  return {
    modelCalls: calls.length,
    promptTokens: sumTokens("promptTokens"),
    outputTokens: sumTokens("outputTokens"),
    searches: searchCount,
    seconds: Math.round(durationMs / 100) / 10,
  };
}

export function buildRunResult(
  store: Store,
  { id, question, status, clarification, error, folder, durationMs }: Run,
): RunResult {
  return {
    id,
    question,
    status,
    ...(clarification && { clarification }),
    ...(error && { error }),
    ...buildFindings(store.runs.getReport(id)),
    usage: computeUsage(store.getJournal(id).listSteps(), store.getSearches(id).listSearches().length, durationMs),
    folder,
  };
}
