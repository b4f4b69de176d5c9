import { AsyncLocalStorage } from "node:async_hooks";
import { AIMessage, ChatMessage } from "@langchain/core/messages";
import { ensureConfig, getCallbackManagerForConfig, RunnableLambda } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import type { EngineRequest } from "../model/types.ts";
import type { Step } from "../types.ts";

/** Runs `operation` as a child span of the current graph node. Only the summary of its result is traced. */
export async function traceSpan<Result>(
  name: string,
  input: object,
  operation: () => Promise<Result>,
  summariseResult: (result: Result) => object,
  callbacks = ensureConfig().callbacks,
): Promise<Result> {
  if (!(Array.isArray(callbacks) ? callbacks : callbacks?.handlers)?.length) return operation();
  // Outside a graph, the storage that links a span to its parent is not initialised.
  AsyncLocalStorageProviderSingleton.initializeGlobalInstance(new AsyncLocalStorage());
  let result: Result | undefined;
  const span = RunnableLambda.from(async () => {
    result = await operation();
    return summariseResult(result);
  });
  // `operation` uses the run's signal. Inheriting the graph's signal would add one listener per page.
  await span.invoke(input, { runName: name, callbacks, signal: new AbortController().signal });
  return result as Result;
}

/** Replaces ChatOpenAI's tracing, so that every engine and every aborted reply has token counts. */
export async function traceGeneration<Result extends { output: string; metrics: Omit<Step, "kind" | "label"> }>(
  name: string,
  model: string,
  { messages, maxTokens }: EngineRequest,
  generateReply: () => Promise<Result>,
): Promise<Result> {
  const manager = await getCallbackManagerForConfig(ensureConfig());
  const prompt = messages.map(
    ({ role, content, toolCalls }) => new ChatMessage(content || (JSON.stringify(toolCalls) ?? ""), role),
  );
  const serializedModel = { lc: 1, type: "not_implemented" as const, id: ["dossier", "model"] };
  const extraParams = { invocation_params: { model, max_tokens: maxTokens } };
  const [span] =
    (await manager?.handleChatModelStart(
      serializedModel,
      [prompt],
      undefined,
      undefined,
      extraParams,
      undefined,
      undefined,
      name,
    )) ?? [];
  try {
    const result = await generateReply();
    const { promptTokens, outputTokens } = result.metrics;
    const message = new AIMessage({
      content: result.output,
      response_metadata: { model_name: model },
      usage_metadata: {
        input_tokens: promptTokens,
        output_tokens: outputTokens,
        total_tokens: promptTokens + outputTokens,
      },
    });
    const generation = { text: result.output, message };
    await span?.handleLLMEnd({ generations: [[generation]] });
    return result;
  } catch (error) {
    await span?.handleLLMError(error);
    throw error;
  }
}
