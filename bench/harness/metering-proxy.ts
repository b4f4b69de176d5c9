import { Agent, request } from "undici";
import { type LoopbackServer, startLoopbackServer } from "./loopback.ts";

export interface MeteredCall {
  promptTokens: number;
  cachedTokens: number;
  outputTokens: number;
  durationSeconds: number;
  statusCode: number;
}

export interface MeteringProxy extends LoopbackServer {
  /** Returns and clears the recorded calls. */
  drainCalls(): MeteredCall[];
}

interface UsageChunk {
  usage?: { prompt_tokens: number; completion_tokens: number; prompt_tokens_details?: { cached_tokens?: number } };
  timings?: { cache_n?: number; prompt_n: number; predicted_n: number };
}

function parseTokenCounts(responseBody: string): Omit<MeteredCall, "durationSeconds" | "statusCode"> {
  const chunks = responseBody.startsWith("{") ? [responseBody] : (responseBody.match(/(?<=^data: )\{.*\}$/gm) ?? []);
  const usageChunks = chunks.map((chunk) => JSON.parse(chunk) as UsageChunk);
  const timings = usageChunks.findLast((chunk) => chunk.timings)?.timings;
  const usage = usageChunks.findLast((chunk) => chunk.usage)?.usage;
  return {
    promptTokens: usage?.prompt_tokens ?? (timings ? (timings.cache_n ?? 0) + timings.prompt_n : 0),
    cachedTokens: timings?.cache_n ?? usage?.prompt_tokens_details?.cached_tokens ?? 0,
    outputTokens: usage?.completion_tokens ?? timings?.predicted_n ?? chunks.length,
  };
}

/** Starts a proxy to the OpenAI-compatible `upstream` that records the tokens and duration of each chat call. */
export async function startMeteringProxy(upstreamUrl: string, port = 0): Promise<MeteringProxy> {
  const calls: MeteredCall[] = [];
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const server = await startLoopbackServer(async ({ url, body, request: incomingRequest, response }) => {
    const startTime = performance.now();
    const isChat = url.pathname.endsWith("/chat/completions");
    const requestBody = isChat ? JSON.parse(body) : undefined;
    // With timings_per_token, tokens are counted even if the client aborts the stream.
    const meteredBody = requestBody?.stream
      ? { ...requestBody, timings_per_token: true, stream_options: { include_usage: true } }
      : requestBody;
    const abortController = new AbortController();
    response.on("close", () => abortController.abort());
    const upstreamResponse = await request(new URL(url.pathname + url.search, upstreamUrl), {
      method: incomingRequest.method as "GET",
      headers: { "content-type": "application/json" },
      body: (isChat ? JSON.stringify(meteredBody) : body) || undefined,
      dispatcher,
      signal: abortController.signal,
    });
    response.writeHead(upstreamResponse.statusCode, {
      "content-type": String(upstreamResponse.headers["content-type"]),
    });
    const receivedChunks: Buffer[] = [];
    try {
      for await (const chunk of upstreamResponse.body) {
        receivedChunks.push(chunk);
        response.write(chunk);
      }
    } finally {
      const seconds = (performance.now() - startTime) / 1000;
      if (isChat)
        calls.push({
          ...parseTokenCounts(Buffer.concat(receivedChunks).toString()),
          durationSeconds: seconds,
          statusCode: upstreamResponse.statusCode,
        });
      response.end();
    }
  }, port);
  return { ...server, drainCalls: () => calls.splice(0) };
}
