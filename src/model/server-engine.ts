import { ChatTransport } from "./chat-transport.ts";
import { ContextOverflowError, HttpError } from "./errors.ts";
import type { DetectedModel } from "./find-model.ts";
import { matchesTruncatedLength, mayBeTruncated } from "./ollama-truncation.ts";
import { OpenAiChat } from "./openai-chat.ts";
import { classifyServerError } from "./server-errors.ts";
import { ASSUMED_CONTEXT_TOKENS, identifyServer, type ServerKind } from "./servers.ts";
import type { Chunk, Engine, EngineRequest } from "./types.ts";

const PROMPT_CHECK_TIMEOUT_MS = 30 * 60_000;
/** The assumed ratio of an oversized prompt to the context, where Ollama does not report the prompt's token count. */
const ASSUMED_OVERFLOW_RATIO = 1.3;

async function readUsage(chunks: AsyncIterable<Chunk>): Promise<Chunk["usage"]> {
  for await (const { usage } of chunks) if (usage) return usage;
  return undefined;
}

/** A model on any OpenAI-compatible server. */
export class ServerEngine implements Engine {
  private readonly detectedModel: DetectedModel;
  private readonly settings: { apiKey?: string; context?: number };
  private readonly transport: ChatTransport;
  private readonly openAiChat: OpenAiChat;
  /** Ollama's num_ctx. Its OpenAI endpoint has no such field, so requests go to /api/chat when this is set. */
  private readonly ollamaContextTokens?: number;
  readonly name: string;
  readonly server: ServerKind;
  readonly parallelSlots?: number;
  readonly callsTools?: boolean;
  contextTokens: number;
  private hasProbedContext = false;

  constructor(detectedModel: DetectedModel, settings: { apiKey?: string; context?: number }) {
    this.detectedModel = detectedModel;
    this.settings = settings;
    this.transport = new ChatTransport(settings.apiKey);
    this.openAiChat = new OpenAiChat(detectedModel, this.transport);
    this.name = detectedModel.model.id;
    this.server = detectedModel.server.kind;
    this.parallelSlots = detectedModel.server.slots;
    this.callsTools = detectedModel.model.callsTools;
    if (this.server === "Ollama" && settings.context)
      this.ollamaContextTokens = this.clampContextTokens(detectedModel.model.maxContextTokens);
    this.contextTokens = this.ollamaContextTokens ?? this.clampContextTokens(detectedModel.model.contextTokens);
  }

  private clampContextTokens(activeContextTokens: number | undefined): number {
    return Math.min(
      activeContextTokens ?? this.settings.context ?? ASSUMED_CONTEXT_TOKENS,
      this.settings.context ?? Infinity,
    );
  }

  private async *streamFromOllama(request: EngineRequest): AsyncIterable<Chunk> {
    const { streamOllamaReply } = await import("./ollama-chat.ts");
    yield* streamOllamaReply(this.detectedModel, this.transport, request, this.ollamaContextTokens);
  }

  async *stream(request: EngineRequest): AsyncIterable<Chunk> {
    try {
      yield* this.ollamaContextTokens ? this.streamFromOllama(request) : this.openAiChat.streamReply(request);
    } catch (error) {
      throw request.signal.aborted ? error : this.classifyError(error);
    }
  }

  async verifyPrompt(request: EngineRequest, usage: Chunk["usage"]): Promise<void> {
    await this.refreshContextTokens(request.signal);
    if (this.server !== "Ollama" || this.ollamaContextTokens || !mayBeTruncated(request, usage, this.contextTokens))
      return;
    // The prompt is in Ollama's cache, so this request costs about one token.
    const signal = AbortSignal.any([request.signal, AbortSignal.timeout(PROMPT_CHECK_TIMEOUT_MS)]);
    const checkRequest = { ...request, maxTokens: 1, signal };
    try {
      await readUsage(this.streamFromOllama(checkRequest));
    } catch (error) {
      request.signal.throwIfAborted();
      if (!(error instanceof HttpError && error.status === 404)) throw this.classifyError(error);
      // Behind a proxy that does not forward /api/chat, the token count is the only evidence.
      const { promptTokens = 0 } = usage ?? (await readUsage(this.stream(checkRequest))) ?? {};
      if (matchesTruncatedLength(promptTokens, this.contextTokens)) throw this.createOverflowError();
    }
  }

  /** The server reports the context size only after the first request has loaded the model. */
  private async refreshContextTokens(signal: AbortSignal): Promise<void> {
    if (this.hasProbedContext || (this.server !== "Ollama" && this.detectedModel.model.loaded)) return;
    const probe = { fetch, apiKey: this.settings.apiKey, signal };
    // The reply is complete, so a failed probe must not discard it. The next call probes again.
    const server = await identifyServer(this.detectedModel.server.baseUrl, probe).catch(() => undefined);
    signal.throwIfAborted();
    this.hasProbedContext = Boolean(server && !server.loading);
    const activeContextTokens = server?.models.find(({ id }) => id === this.name)?.contextTokens;
    if (activeContextTokens) this.contextTokens = this.clampContextTokens(activeContextTokens);
  }

  private createOverflowError(): ContextOverflowError {
    return new ContextOverflowError(this.contextTokens, this.contextTokens * ASSUMED_OVERFLOW_RATIO);
  }

  private classifyError(error: unknown): Error {
    const classifiedError = classifyServerError(error, this.detectedModel, this.settings.apiKey);
    const lacksTokenCounts = classifiedError instanceof ContextOverflowError && !classifiedError.contextTokens;
    return lacksTokenCounts && this.server === "Ollama" ? this.createOverflowError() : classifiedError;
  }

  close(): Promise<void> {
    return this.transport.close();
  }
}
