import { CallbackHandler } from "@langfuse/langchain";
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { getLangfuseTracerProvider, setLangfuseTracerProvider } from "@langfuse/tracing";
import { trace } from "@opentelemetry/api";
import { NodeTracerProvider, type SpanProcessor } from "@opentelemetry/sdk-trace-node";
import { getErrorMessage } from "../errors.ts";
import type { EmitEvent } from "../events.ts";
import type { LangfuseSettings } from "./settings.ts";
import type { Tracer } from "./types.ts";

/** The SDK's tracer provider is process-wide. Replacing it only while a span starts isolates concurrent runs. */
class RunHandler extends CallbackHandler {
  private readonly provider: NodeTracerProvider;
  override awaitHandlers = true;

  constructor(provider: NodeTracerProvider) {
    super();
    this.provider = provider;
  }

  private runWithProvider(startSpan: () => Promise<void>): Promise<void> {
    const previousProvider = getLangfuseTracerProvider();
    setLangfuseTracerProvider(this.provider);
    try {
      return startSpan();
    } finally {
      setLangfuseTracerProvider(previousProvider === trace.getTracerProvider() ? null : previousProvider);
    }
  }

  override handleChainStart(...args: Parameters<CallbackHandler["handleChainStart"]>): Promise<void> {
    return this.runWithProvider(() => super.handleChainStart(...args));
  }

  override handleChatModelStart(...args: Parameters<CallbackHandler["handleChatModelStart"]>): Promise<void> {
    return this.runWithProvider(() => super.handleChatModelStart(...args));
  }
}

export async function fetchProjectId({ baseUrl, publicKey, secretKey }: LangfuseSettings): Promise<string | undefined> {
  const response = await fetch(`${baseUrl}/api/public/projects`, {
    headers: { authorization: `Basic ${btoa(`${publicKey}:${secretKey}`)}` },
    signal: AbortSignal.timeout(3000),
  });
  return ((await response.json()) as { data?: { id: string }[] }).data?.[0]?.id;
}

export function startLangfuse(settings: LangfuseSettings, sessionId: string, emit: EmitEvent): Tracer {
  const sessionProcessor: SpanProcessor = {
    onStart: (span) => void span.setAttribute("session.id", sessionId),
    onEnd: () => {},
    forceFlush: async () => {},
    shutdown: async () => {},
  };
  const exporter = new LangfuseSpanProcessor({
    ...settings,
    timeout: 2,
    mediaUploadEnabled: false,
    additionalHeaders: { "x-langfuse-ingestion-version": "4" },
  });
  const provider = new NodeTracerProvider({ spanProcessors: [sessionProcessor, exporter] });
  const handler = new RunHandler(provider);
  let isLinked = false;
  const emitTraceLink = (path: string): void => {
    if (!isLinked) emit({ type: "trace", url: settings.baseUrl + path });
    isLinked = true;
  };
  fetchProjectId(settings).then(
    (id) => id && emitTraceLink(`/project/${encodeURIComponent(id)}/sessions/${sessionId}`),
    // The flush reports an unreachable server.
    () => {},
  );
  return {
    handler,
    flush: async () => {
      await provider.shutdown();
      if (handler.last_trace_id) emitTraceLink(`/trace/${handler.last_trace_id}`);
    },
    formatFlushError: (error) =>
      `Langfuse at ${settings.baseUrl} did not take the trace (${getErrorMessage([error].flat()[0])}). \`dossier langfuse up\` starts it.`,
  };
}
