import { DossierError, getErrorMessage } from "../errors.ts";
import type { EmitEvent } from "../events.ts";
import { runWithRetries } from "../retry.ts";
import { traceGeneration } from "../tracing/spans.ts";
import type { Step } from "../types.ts";
import { ContextOverflowError, RateLimitError, RetryableModelError } from "./errors.ts";
import { DEFAULT_MODEL, isThinkingOnlyModel } from "./find-model.ts";
import { estimatePromptTokens, readStream, type StreamResult } from "./read-stream.ts";
import { isUntaggedReasoning, stripReasoning } from "./reply-text.ts";
import { getRetryPolicy, SUGGESTED_RETRY_DELAY_MS } from "./retry-policy.ts";
import { estimateCachedFraction } from "./speed.ts";
import type { Engine, EngineRequest, Message, Model, Prompt, Reply } from "./types.ts";

export interface CallLog {
  getStepResult(key: string): Reply | undefined;
  recordStep(key: string, step: Step, reply?: Reply): void;
}

export interface ModelServices {
  log: CallLog;
  emit: EmitEvent;
  signal: AbortSignal;
  stallTimeoutMs: number;
}

const ESTIMATE_MARGIN = 1.1;
const THINKING_TOKENS = 4096;

/** Fits each prompt to the context, strips reasoning from replies and retries failed requests. */
export class ReliableModel implements Model {
  private readonly engine: Engine;
  private readonly services: ModelServices;
  private thinking = false;
  private learnedContextTokens = Infinity;
  /** The ratio of reported to estimated prompt tokens. */
  private tokenRatio = 1;
  private previousMessages: Message[] = [];

  constructor(engine: Engine, services: ModelServices) {
    this.engine = engine;
    this.services = services;
    if (isThinkingOnlyModel(engine.name)) this.allowThinking();
  }

  get contextTokens(): number {
    return Math.min(this.engine.contextTokens, this.learnedContextTokens);
  }

  private allowThinking(): void {
    if (this.thinking) return;
    this.thinking = true;
    const message = `${this.engine.name} always thinks before it answers, which is slow. ${DEFAULT_MODEL} does the same job much faster.`;
    this.services.emit({ type: "notice", message });
  }

  private fitPrompt(prompt: Prompt, discourageRepeats: boolean): { request: EngineRequest; shown: number } {
    const contextTokens = this.contextTokens;
    const estimateSize = (shownCount: number): number =>
      Math.ceil(
        estimatePromptTokens({ messages: prompt.messages(shownCount), tools: prompt.tools }) *
          this.tokenRatio *
          ESTIMATE_MARGIN,
      );
    const replyTokens = Math.min(prompt.maxTokens, Math.floor(contextTokens / 3));
    const reservedTokens = this.thinking ? Math.min(replyTokens + THINKING_TOKENS, contextTokens * 0.6) : replyTokens;
    let [shownCount, upperBound] = [Math.min(1, prompt.itemCount), prompt.itemCount + 1];
    while (upperBound - shownCount > 1) {
      const middleCount = (shownCount + upperBound) >> 1;
      if (estimateSize(middleCount) + reservedTokens <= contextTokens) shownCount = middleCount;
      else upperBound = middleCount;
    }
    const availableTokens = contextTokens - estimateSize(shownCount);
    if (availableTokens < Math.min(replyTokens, 64)) {
      throw new DossierError(
        "model_failed",
        `A context of ${contextTokens} tokens is too small for this question.`,
        "`dossier doctor` says how to raise it.",
      );
    }
    const request = {
      messages: prompt.messages(shownCount),
      maxTokens: Math.min(availableTokens, replyTokens + (this.thinking ? THINKING_TOKENS : 0)),
      signal: this.services.signal,
      thinking: this.thinking,
      discourageRepeats,
      greedy: prompt.greedy,
      stop: this.thinking ? undefined : prompt.stop,
      tools: prompt.tools,
    };
    return { request, shown: shownCount };
  }

  private calibrateTokenRatio(request: EngineRequest, reportedTokens: number | undefined): void {
    // The ratio never decreases: a later prompt with tables or Chinese text may tokenise less efficiently.
    if (reportedTokens)
      this.tokenRatio = Math.max(this.tokenRatio, Math.min(4, reportedTokens / estimatePromptTokens(request)));
  }

  private adaptToOverflow(request: EngineRequest, overflow: ContextOverflowError): void {
    const previousCapacity = this.contextTokens / this.tokenRatio;
    this.calibrateTokenRatio(request, overflow.promptTokens);
    this.learnedContextTokens = Math.min(this.contextTokens, overflow.contextTokens ?? Infinity);
    if (this.contextTokens / this.tokenRatio < previousCapacity) return;
    this.learnedContextTokens = Math.floor(
      (estimatePromptTokens(request) * this.tokenRatio + request.maxTokens) * 0.75,
    );
  }

  private streamReply(prompt: Prompt, request: EngineRequest): Promise<StreamResult> {
    const { emit, stallTimeoutMs } = this.services;
    const onWait = (seconds: number): void =>
      emit({ type: "waiting", message: `${this.engine.name} is loading or reading the prompt (${seconds} s)` });
    return traceGeneration(prompt.label, this.engine.name, request, async () => {
      const result = await readStream(this.engine, request, prompt, { stallTimeoutMs, onWait });
      await this.engine.verifyPrompt?.(request, result.usage);
      // Ollama and LM Studio count cached tokens as prompt tokens, and a stream that is stopped early has no usage.
      const cachedFraction = estimateCachedFraction(request.messages, this.previousMessages);
      result.metrics.cachedTokens =
        result.usage?.cachedTokens ?? Math.floor(result.metrics.promptTokens * cachedFraction);
      this.previousMessages = request.messages;
      const output = result.toolCalls.length > 0 ? JSON.stringify(result.toolCalls) : stripReasoning(result.rawText);
      return { ...result, output };
    });
  }

  private formatRateLimit({ message }: RateLimitError): string {
    return `The model ${this.engine.name} is rate-limited (${message})`;
  }

  private createFinalError(error: unknown, label: string): DossierError {
    if (error instanceof RateLimitError) {
      const delaySeconds = Math.ceil((error.retryAfterMs ?? SUGGESTED_RETRY_DELAY_MS) / 1000);
      return new DossierError("model_failed", `${this.formatRateLimit(error)}.`, `Try again in ${delaySeconds} s.`);
    }
    const problem = `The model ${this.engine.name} failed (${label}): ${getErrorMessage(error)}.`;
    const fix = this.thinking
      ? `Give it a larger context, or use ${DEFAULT_MODEL}.`
      : "`dossier doctor` checks the model.";
    return new DossierError("model_failed", problem, fix, { cause: error });
  }

  /** Returns the reason why the reply is unusable, if any. Enables thinking if the reply contains reasoning. */
  private findReplyDefect(
    { rawText, finishReason, hasReasoning, toolCalls }: StreamResult,
    hasLooped: boolean,
  ): string | undefined {
    const text = stripReasoning(rawText);
    const isReasoningOnly = !text
      ? hasReasoning || /<think>/i.test(rawText)
      : finishReason !== "finished" && !hasReasoning && isUntaggedReasoning(text);
    if (isReasoningOnly || /\S{3}[^<]*<\/think>\s*\S/.test(rawText.replace(/<think>/i, ""))) this.allowThinking();
    if (toolCalls.length > 0) return undefined;
    if (isReasoningOnly) return "it spent the whole reply on thinking";
    if (!text) return "the reply was empty";
    // After a second loop, the reply is accepted, since the text before the loop can still be verified.
    return finishReason === "loop" && !hasLooped ? "it repeated itself" : undefined;
  }

  async ask(prompt: Prompt): Promise<Reply> {
    const { log, emit, signal } = this.services;
    const savedReply = log.getStepResult(prompt.key);
    if (savedReply) return savedReply;
    let hasLooped = false;
    let fittedPrompt = this.fitPrompt(prompt, hasLooped);
    const runAttempt = async (attemptNumber: number): Promise<Reply> => {
      if (attemptNumber > 1) fittedPrompt = this.fitPrompt(prompt, hasLooped);
      const { request, shown: shownCount } = fittedPrompt;
      const result = await this.streamReply(prompt, request).catch((error) => {
        // p-retry would rewrite the message of a non-Error that a custom engine throws.
        throw error instanceof Error ? error : new Error(String(error));
      });
      this.calibrateTokenRatio(request, result.usage?.promptTokens);
      const step: Step = { kind: "model", label: prompt.label, ...result.metrics };
      const defect = this.findReplyDefect(result, hasLooped);
      hasLooped ||= result.finishReason === "loop";
      if (defect) {
        log.recordStep(`spent ${prompt.key} ${step.startedAt}`, step);
        throw new RetryableModelError(defect);
      }
      const reply = {
        text: stripReasoning(result.rawText),
        shown: shownCount,
        cutShort: result.finishReason !== "finished",
        toolCalls: result.toolCalls,
      };
      log.recordStep(prompt.key, step, reply);
      return reply;
    };
    const onRetry = (error: Error, delayMs: number): void => {
      if (error instanceof ContextOverflowError) this.adaptToOverflow(fittedPrompt.request, error);
      else if (error instanceof RateLimitError)
        emit({
          type: "waiting",
          message: `${this.formatRateLimit(error)}; retrying in ${Math.ceil(delayMs / 1000)} s`,
        });
      else emit({ type: "waiting", message: `${prompt.label}: ${error.message}; trying again` });
    };
    try {
      return await runWithRetries(runAttempt, { signal, getPolicy: getRetryPolicy, onRetry });
    } catch (error) {
      throw signal.aborted || error instanceof DossierError ? error : this.createFinalError(error, prompt.label);
    }
  }
}
