import { LangChainTracer } from "@langchain/core/tracers/tracer_langchain";
import { Client } from "langsmith";
import { getErrorMessage, redactSecret } from "../errors.ts";
import type { LangSmithSettings } from "./settings.ts";
import type { Tracer } from "./types.ts";

const REQUEST_TIMEOUT_MS = 10_000;

export function startLangSmith({ apiKey, apiUrl, project }: LangSmithSettings): Tracer {
  const client = new Client({ apiKey, apiUrl, timeout_ms: REQUEST_TIMEOUT_MS });
  const handler = new LangChainTracer({ client, projectName: project });
  handler.awaitHandlers = true;
  return {
    handler,
    flush: () => client.awaitPendingTraceBatches(),
    flushTimeoutMs: 5000,
    formatFlushError: (error) =>
      `LangSmith at ${apiUrl} did not take the trace (${redactSecret(getErrorMessage(error), apiKey)}).`,
  };
}
