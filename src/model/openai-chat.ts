import { ChatOpenAI } from "@langchain/openai";
import { DossierError } from "../errors.ts";
import { toSingleLine } from "../text/sanitize.ts";
import type { ChatTransport } from "./chat-transport.ts";
import { HttpError, RetryableModelError } from "./errors.ts";
import { type DetectedModel, supportsNoThinkSwitch } from "./find-model.ts";
import { appendNoThinkSwitch, mergeSystemMessage, toLangChainMessage } from "./messages.ts";
import { getSamplingParameters } from "./sampling.ts";
import { isContextOverflow } from "./server-errors.ts";
import type { ServerKind } from "./servers.ts";
import type { Chunk, EngineRequest, Message, ToolCall } from "./types.ts";

const NO_THINKING_TEMPLATE = { chat_template_kwargs: { enable_thinking: false } };
const THINKING_OFF_FIELDS: Record<ServerKind, object> = {
  Ollama: { reasoning_effort: "none" },
  "LM Studio": { reasoning_effort: "none" },
  "llama-server": NO_THINKING_TEMPLATE,
  "OpenAI-compatible server": NO_THINKING_TEMPLATE,
};

/** The optional request features, each with the pattern of an error that rejects it. */
const REJECTION_PATTERNS = {
  extensionFields: /top_k|min_p|chat_template_kwargs|reasoning_effort/,
  streamOptions: /stream_options|include_usage/,
  systemRole: /system\W+(role|message|prompt|instruction)|\broles?\b.{0,60}(system|alternate|user and assistant)/i,
};
type Feature = keyof typeof REJECTION_PATTERNS;

/** Returns the enabled features that `error` names, or all of them for a validation error that names none. */
function findRejectedFeatures(error: unknown, enabledFeatures: Feature[]): Feature[] {
  if (!(error instanceof HttpError) || isContextOverflow(error.message)) return [];
  const namedFeatures = enabledFeatures.filter((feature) => REJECTION_PATTERNS[feature].test(error.message));
  // llama-server reports an exception in the chat template with status 500.
  if (error.status === 500) return namedFeatures.filter((feature) => feature === "systemRole");
  if (error.status !== 400 && error.status !== 422) return [];
  return namedFeatures.length > 0 ? namedFeatures : enabledFeatures;
}

interface RawChunk {
  model?: string;
  choices?: { delta?: { reasoning?: string; reasoning_content?: string } }[];
}

/** The client of /v1/chat/completions. */
export class OpenAiChat {
  private readonly detectedModel: DetectedModel;
  private readonly transport: ChatTransport;
  private acceptedFeatures = Object.keys(REJECTION_PATTERNS) as Feature[];

  constructor(detectedModel: DetectedModel, transport: ChatTransport) {
    this.detectedModel = detectedModel;
    this.transport = transport;
  }

  /** Retries without the features that the server rejects. They stay disabled only if that retry is accepted. */
  async *streamReply(request: EngineRequest, features = this.acceptedFeatures): AsyncIterable<Chunk> {
    try {
      for await (const chunk of this.streamAttempt(request, features)) {
        this.acceptedFeatures = features;
        yield chunk;
      }
    } catch (error) {
      const rejectedFeatures = findRejectedFeatures(error, features);
      if (rejectedFeatures.length === 0) throw error;
      const remainingFeatures = features.filter((feature) => !rejectedFeatures.includes(feature));
      yield* this.streamReply(request, remainingFeatures);
    }
  }

  private buildMessages({ messages, thinking }: EngineRequest, features: Feature[]): Message[] {
    const { server, model } = this.detectedModel;
    // LM Studio does not document reasoning_effort, and some versions ignore it.
    const hasThinkingField = server.kind !== "LM Studio" && features.includes("extensionFields");
    const needsSwitch = !thinking && !hasThinkingField && supportsNoThinkSwitch(model.id);
    const acceptedMessages = features.includes("systemRole") ? messages : mergeSystemMessage(messages);
    return needsSwitch ? appendNoThinkSwitch(acceptedMessages) : acceptedMessages;
  }

  private createClient(request: EngineRequest, features: Feature[], fetch: typeof globalThis.fetch): ChatOpenAI {
    const { server, model } = this.detectedModel;
    const { temperature, topP, topK, presencePenalty } = getSamplingParameters(request);
    const extensionFields = { top_k: topK, min_p: 0, ...(!request.thinking && THINKING_OFF_FIELDS[server.kind]) };
    return new ChatOpenAI({
      model: model.id,
      apiKey: "unused",
      configuration: { baseURL: server.baseUrl, fetch, timeout: 3_600_000 },
      maxRetries: 0,
      maxTokens: request.maxTokens,
      temperature,
      topP,
      streamUsage: features.includes("streamOptions"),
      __includeRawResponse: true,
      modelKwargs: {
        ...(features.includes("extensionFields") && extensionFields),
        ...(presencePenalty && { presence_penalty: presencePenalty }),
        ...(request.tools && { tools: request.tools.map((tool) => ({ type: "function", function: tool })) }),
      },
    });
  }

  private async *streamAttempt(request: EngineRequest, features: Feature[]): AsyncIterable<Chunk> {
    const toolCalls: ToolCall[] = [];
    let finishReason: unknown;
    // The SDK replaces an error thrown by fetch with its own, which has no status.
    let transportError: unknown;
    const client = this.createClient(request, features, (url, init) =>
      this.transport.postRequest(String(url), init?.body as string, request.signal).catch((error) => {
        transportError = error;
        throw error;
      }),
    );
    try {
      const options = { signal: request.signal, stop: request.stop, callbacks: [] };
      for await (const chunk of await client.stream(
        this.buildMessages(request, features).map(toLangChainMessage),
        options,
      )) {
        const rawChunk = chunk.additional_kwargs.__raw_response as RawChunk | undefined;
        if (rawChunk?.model) this.verifyResponseModel(rawChunk.model);
        finishReason ??= chunk.response_metadata.finish_reason;
        const delta = rawChunk?.choices?.[0]?.delta;
        const reasoningText = delta?.reasoning || delta?.reasoning_content || "";
        let hiddenText = reasoningText;
        for (const { index = toolCalls.length, id, name = "", args = "" } of chunk.tool_call_chunks ?? []) {
          const call = toolCalls[index] ?? { id: id ?? `call_${index}`, name: "", arguments: "" };
          toolCalls[index] = { ...call, name: call.name || name, arguments: call.arguments + args };
          hiddenText += name + args;
        }
        const usage = chunk.usage_metadata;
        yield {
          text: chunk.text,
          reasoning: Boolean(reasoningText),
          hiddenText,
          usage: usage && {
            promptTokens: usage.input_tokens,
            outputTokens: usage.output_tokens,
            cachedTokens: usage.input_token_details?.cache_read,
          },
        };
      }
    } catch (error) {
      throw transportError ?? error;
    }
    // Ollama reports a mid-stream error this way, without its text.
    if (!finishReason) throw new RetryableModelError("the stream ended without a finish_reason; see the server's log");
    yield { toolCalls: toolCalls.filter(Boolean), hitLimit: finishReason === "length" };
  }

  /** LM Studio may respond with the loaded model when the requested one is not loaded. */
  private verifyResponseModel(responseModelId: string): void {
    const { server, model } = this.detectedModel;
    const names = [model.id, ...(model.aliases ?? [])];
    if (
      server.kind !== "LM Studio" ||
      names.some((name) => responseModelId.toLowerCase().startsWith(name.toLowerCase()))
    )
      return;
    throw new DossierError(
      "model_failed",
      `LM Studio answered with ${toSingleLine(responseModelId)}, not ${model.id}.`,
      `Run \`lms load ${model.id}\`.`,
    );
  }
}
