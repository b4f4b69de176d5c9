import { ChatOllama } from "@langchain/ollama";
import type { ChatTransport } from "./chat-transport.ts";
import type { DetectedModel } from "./find-model.ts";
import { toLangChainMessage } from "./messages.ts";
import { getSamplingParameters } from "./sampling.ts";
import { getRootUrl } from "./servers.ts";
import type { Chunk, EngineRequest } from "./types.ts";

/**
 * Streams a reply from Ollama's /api/chat, which rejects an oversized prompt instead of truncating it.
 * Without `contextTokens`, the request changes no load option, so Ollama does not reload the model.
 */
export async function* streamOllamaReply(
  { server, model }: DetectedModel,
  transport: ChatTransport,
  request: EngineRequest,
  contextTokens?: number,
): AsyncIterable<Chunk> {
  // ChatOllama has no option for these fields, and does not pass the abort signal to fetch.
  const overflowFields = { truncate: false, ...(contextTokens && { shift: false }) };
  const client = new ChatOllama({
    ...getSamplingParameters(request),
    model: model.id,
    baseUrl: getRootUrl(server.baseUrl),
    numCtx: contextTokens,
    numPredict: request.maxTokens,
    think: request.thinking ? undefined : false,
    fetch: (url, init) => {
      const body = JSON.stringify({ ...JSON.parse(init?.body as string), ...overflowFields });
      return transport.postRequest(String(url), body, request.signal);
    },
  });
  const tools = request.tools?.map((tool) => ({ type: "function", function: tool }));
  const options = { signal: request.signal, stop: request.stop, tools, callbacks: [] };
  for await (const chunk of await client.stream(request.messages.map(toLangChainMessage), options)) {
    const reasoningText = String(chunk.additional_kwargs.reasoning_content ?? "");
    // Ollama sends each tool call complete in one chunk.
    const toolCalls = (chunk.tool_call_chunks ?? []).map(({ id = "", name = "", args = "" }) => ({
      id,
      name,
      arguments: args,
    }));
    const usage = chunk.usage_metadata;
    yield {
      text: chunk.text,
      reasoning: Boolean(reasoningText),
      hiddenText: reasoningText + toolCalls.map((call) => call.name + call.arguments).join(""),
      toolCalls,
      hitLimit: chunk.response_metadata.done_reason === "length",
      usage: usage && { promptTokens: usage.input_tokens, outputTokens: usage.output_tokens },
    };
  }
}
