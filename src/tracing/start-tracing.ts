import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import pTimeout from "p-timeout";
import type { Environment } from "../config/environment.ts";
import type { EmitEvent } from "../events.ts";
import { getLangfuseSettings, getLangSmithSettings } from "./settings.ts";
import type { Tracer } from "./types.ts";

export interface Tracing {
  callbacks: BaseCallbackHandler[];
  close(): Promise<void>;
}

const FLUSH_TIMEOUT_MS = 800;

export async function startTracing(env: Environment, sessionId: string, emit: EmitEvent): Promise<Tracing> {
  const { settings, disabledReason } = getLangfuseSettings(env);
  const langSmithSettings = getLangSmithSettings(env);
  if (disabledReason) emit({ type: "notice", message: disabledReason });
  const tracers: Tracer[] = [];
  if (settings) tracers.push((await import("./langfuse.ts")).startLangfuse(settings, sessionId, emit));
  if (langSmithSettings) tracers.push((await import("./langsmith.ts")).startLangSmith(langSmithSettings));
  const flush = ({ flush, flushTimeoutMs = FLUSH_TIMEOUT_MS, formatFlushError }: Tracer): Promise<void> =>
    pTimeout(flush(), { milliseconds: flushTimeoutMs, message: "no answer" }).catch((error) =>
      emit({ type: "notice", message: formatFlushError(error) }),
    );
  return {
    callbacks: tracers.map(({ handler }) => handler),
    close: async () => void (await Promise.all(tracers.map(flush))),
  };
}
