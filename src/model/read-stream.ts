import { aborted } from "node:util";
import { estimateTokens } from "../text/tokens.ts";
import type { Step } from "../types.ts";
import { RetryableModelError } from "./errors.ts";
import { isLooping, stripReasoning } from "./reply-text.ts";
import type { Chunk, Engine, EngineRequest, Prompt, ToolCall } from "./types.ts";

export interface StreamResult {
  rawText: string;
  toolCalls: ToolCall[];
  finishReason: "finished" | "limit" | "stopped" | "loop";
  hasReasoning: boolean;
  usage?: Chunk["usage"];
  metrics: Omit<Step, "kind" | "label">;
}

export interface StreamTimeouts {
  stallTimeoutMs: number;
  onWait(seconds: number): void;
}

const FIRST_TOKEN_TIMEOUT_MS = 30 * 60_000;
const WAIT_NOTICE_INTERVAL_MS = 15_000;

export const estimatePromptTokens = ({ messages, tools }: Pick<EngineRequest, "messages" | "tools">): number =>
  messages.reduce(
    (sum, { content, toolCalls }) => sum + 8 + estimateTokens(content + (JSON.stringify(toolCalls) ?? "")),
    tools ? 100 + estimateTokens(JSON.stringify(tools)) : 8,
  );

/**
 * Detects a server that ignores max_tokens. The estimate can be several times too high, so it suffices alone only
 * at six times `maxTokens`. A compliant server sends at most one chunk per token.
 */
const exceedsTokenLimit = (estimatedTokens: number, chunkCount: number, maxTokens: number): boolean =>
  estimatedTokens > maxTokens * (chunkCount > maxTokens ? 2 : 6);

/** Reads one reply. Aborts it on a stall, a loop, more than `maxTokens` tokens or `shouldStop`. */
export async function readStream(
  engine: Engine,
  request: EngineRequest,
  prompt: Pick<Prompt, "shouldStop" | "onText">,
  timeouts: StreamTimeouts,
): Promise<StreamResult> {
  const startedAt = Date.now();
  const controller = new AbortController();
  const signal = AbortSignal.any([request.signal, controller.signal]);
  const startTimeout = (timeoutMs: number): NodeJS.Timeout =>
    setTimeout(() => controller.abort(new RetryableModelError(`nothing came for ${timeoutMs / 1000} s`)), timeoutMs);
  let timeoutTimer = startTimeout(FIRST_TOKEN_TIMEOUT_MS);
  const noticeTimer = setInterval(
    () => timeouts.onWait(Math.round((Date.now() - startedAt) / 1000)),
    WAIT_NOTICE_INTERVAL_MS,
  );
  const result: Omit<StreamResult, "metrics"> = {
    rawText: "",
    toolCalls: [],
    finishReason: "finished",
    hasReasoning: false,
  };
  let firstTokenMs = 0;
  let chunkCount = 0;
  let hiddenTokens = 0;

  const consumeStream = async (): Promise<void> => {
    for await (const chunk of engine.stream({ ...request, signal })) {
      const { text = "", reasoning, hiddenText = "", toolCalls, hitLimit, usage } = chunk;
      if (signal.aborted) return;
      result.usage = usage ?? result.usage;
      result.toolCalls.push(...(toolCalls ?? []));
      if (hitLimit) result.finishReason = "limit";
      if (!text && !reasoning && !hiddenText) continue;
      chunkCount++;
      hiddenTokens += Math.max(reasoning ? 1 : 0, estimateTokens(hiddenText));
      firstTokenMs ||= Math.max(1, Date.now() - startedAt);
      clearInterval(noticeTimer);
      clearTimeout(timeoutTimer);
      // Servers buffer a tool call until it is complete.
      timeoutTimer = startTimeout(request.tools ? FIRST_TOKEN_TIMEOUT_MS : timeouts.stallTimeoutMs);
      result.hasReasoning ||= Boolean(reasoning);
      result.rawText += text;
      const visibleText = stripReasoning(result.rawText);
      const mayBeReasoning = request.thinking && !result.hasReasoning && !result.rawText.includes("</think>");
      if (visibleText && !mayBeReasoning) prompt.onText?.(visibleText);
      if (!mayBeReasoning && prompt.shouldStop?.(visibleText)) result.finishReason = "stopped";
      else if (isLooping(result.rawText)) result.finishReason = "loop";
      else if (exceedsTokenLimit(estimateTokens(result.rawText) + hiddenTokens, chunkCount, request.maxTokens))
        result.finishReason = "limit";
      else continue;
      return controller.abort();
    }
  };

  try {
    signal.throwIfAborted();
    // The race ends on abort even if the engine ignores the signal.
    await Promise.race([consumeStream(), aborted(signal, controller)]);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(noticeTimer);
    clearTimeout(timeoutTimer);
  }
  request.signal.throwIfAborted();
  if (controller.signal.reason instanceof RetryableModelError) throw controller.signal.reason;
  if (result.finishReason === "finished" && (result.usage?.outputTokens ?? 0) >= request.maxTokens)
    result.finishReason = "limit";
  const metrics = {
    startedAt,
    ms: Date.now() - startedAt,
    firstTokenMs,
    promptTokens: result.usage?.promptTokens ?? estimatePromptTokens(request),
    cachedTokens: result.usage?.cachedTokens ?? 0,
    outputTokens: result.usage?.outputTokens ?? estimateTokens(result.rawText) + hiddenTokens,
  };
  return { ...result, metrics };
}
