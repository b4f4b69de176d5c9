import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { PassThrough } from "node:stream";
import pLimit from "p-limit";
import { DossierError, getErrorMessage } from "../../errors.ts";
import { ContextOverflowError } from "../errors.ts";
import { getSamplingParameters } from "../sampling.ts";
import type { Engine, EngineRequest, Message } from "../types.ts";
import type { Chat, HistoryItem, LlamaApi, Sequence } from "./llama-api.ts";

const DEFAULT_CONTEXT_TOKENS = 8192;

function buildHistory(messages: Message[]): HistoryItem[] {
  const history = messages.flatMap(({ role, content, toolCalls = [] }): HistoryItem[] => {
    if (role === "tool") return [];
    if (role !== "assistant") return [{ type: role, text: content }];
    const calls = toolCalls.map(({ id, name, arguments: argumentsJson }) => ({
      type: "functionCall" as const,
      name,
      params: JSON.parse(argumentsJson),
      result: messages.find(({ toolCallId }) => toolCallId === id)?.content,
    }));
    return [{ type: "model", response: [content, ...calls].filter(Boolean) }];
  });
  return history.at(-1)?.type === "model" ? history : [...history, { type: "model", response: [] }];
}

async function generateReply(
  chat: Chat,
  sequence: Sequence,
  request: EngineRequest,
  outputStream: PassThrough,
): Promise<void> {
  const { presencePenalty, ...sampling } = getSamplingParameters(request);
  const { usedInputTokens, usedOutputTokens } = sequence.tokenMeter;
  const { functionCalls = [], metadata } = await chat.generateResponse(buildHistory(request.messages), {
    ...sampling,
    repeatPenalty: presencePenalty > 0 && { penalty: 1, presencePenalty },
    maxTokens: request.maxTokens,
    signal: request.signal,
    customStopTriggers: request.stop,
    budgets: request.thinking ? undefined : { thoughtTokens: 0 },
    functions:
      request.tools &&
      Object.fromEntries(
        request.tools.map(({ name, description, parameters }) => [name, { description, params: parameters }]),
      ),
    maxParallelFunctionCalls: 1,
    // The library calls `size` just before it would erase part of the prompt. It catches errors from `strategy`.
    contextShift: {
      size: () => {
        throw new ContextOverflowError();
      },
    },
    onResponseChunk: ({ type, text }: { type?: string; text: string }) =>
      outputStream.write(type === "segment" ? { reasoning: true } : { text }),
  });
  const outputTokens = sequence.tokenMeter.usedOutputTokens - usedOutputTokens;
  const promptTokens = sequence.nextTokenIndex - outputTokens;
  outputStream.end({
    toolCalls: functionCalls.map(({ functionName, params }, index) => ({
      id: `call_${index}`,
      name: functionName,
      arguments: JSON.stringify(params),
    })),
    hitLimit: metadata.stopReason === "maxTokens",
    usage: {
      promptTokens,
      outputTokens,
      cachedTokens: Math.max(0, promptTokens - (sequence.tokenMeter.usedInputTokens - usedInputTokens)),
    },
  });
}

export async function createEmbeddedEngine(
  api: LlamaApi,
  modelPath: string,
  contextTokens = DEFAULT_CONTEXT_TOKENS,
): Promise<Engine> {
  try {
    const llama = await api.getLlama({ build: "never", logLevel: "disabled", progressLogs: false, logger: () => {} });
    // The default is at least four threads, which is ten times slower on fewer cores.
    llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
    const model = await llama.loadModel({ modelPath: modelPath });
    const context = await model.createContext({ contextSize: { min: 2048, max: contextTokens } });
    const sequence = context.getSequence();
    const chatWrapper = api.resolveChatWrapper(model, { customWrapperSettings: { qwen: { thoughts: "discourage" } } });
    const chat = new api.LlamaChat({ contextSequence: sequence, chatWrapper });
    const runExclusively = pLimit(1);
    return {
      name: basename(modelPath, ".gguf"),
      server: `embedded engine (${llama.gpu || "CPU"})`,
      contextTokens: context.contextSize,
      callsTools: true,
      stream(request) {
        const outputStream = new PassThrough({ objectMode: true });
        runExclusively(() => generateReply(chat, sequence, request, outputStream)).catch((error) =>
          outputStream.destroy(error),
        );
        return outputStream;
      },
      close: () => llama.dispose(),
    };
  } catch (error) {
    throw new DossierError(
      "config",
      `The embedded engine cannot load ${modelPath}: ${getErrorMessage(error)}.`,
      "Give --model a smaller or undamaged GGUF file.",
    );
  }
}
