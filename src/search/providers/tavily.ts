import { AsyncLocalStorage } from "node:async_hooks";
import { TavilyKeylessLimitError, tavily } from "@tavily/core";
import axios, { type AxiosError } from "axios";
import type { Dispatcher } from "undici";
import { getErrorMessage, redactSecret } from "../../errors.ts";
import { createRateLimitError, createStatusError, SearchError } from "../errors.ts";
import { createResponseSizeError, MAX_RESPONSE_BYTES, SEARCH_TIMEOUT_MS } from "../http.ts";
import type { ProviderFactory } from "../provider-factory.ts";

interface SdkCall {
  dispatcher: Dispatcher;
  signal: AbortSignal;
  error?: AxiosError;
}

// The SDK accepts no abort signal, dispatcher or size limit, and its errors omit the status and Retry-After.
// Interceptors on its axios instance, which is our bundled copy, supply them.
const currentCall = new AsyncLocalStorage<SdkCall>();
axios.interceptors.request.use((config) => {
  const call = currentCall.getStore();
  if (!call) return config;
  const { dispatcher, signal } = call;
  return { ...config, signal, adapter: "fetch", fetchOptions: { dispatcher }, maxContentLength: MAX_RESPONSE_BYTES };
});
axios.interceptors.response.use(undefined, (error) => {
  Object.assign(currentCall.getStore() ?? {}, { error });
  throw error;
});

const MAX_RETRY_AFTER_SECONDS = 20;

function toSearchError(error: unknown, httpError: AxiosError | undefined, apiKey: string | undefined): SearchError {
  const reason = redactSecret(getErrorMessage(error), apiKey);
  if (error instanceof TavilyKeylessLimitError) {
    if (error.retryAfter && error.retryAfter <= MAX_RETRY_AFTER_SECONDS)
      return createRateLimitError("its keyless tier is rate-limited", error.retryAfter * 1000);
    return new SearchError(
      "quota_exceeded",
      "its keyless tier is spent. Set TAVILY_API_KEY, which is free at tavily.com",
    );
  }
  if (httpError?.message.startsWith("maxContentLength")) return createResponseSizeError();
  const response = httpError?.response;
  if (!response)
    return new SearchError(
      "transient",
      `it does not answer (${redactSecret(getErrorMessage(httpError ?? error), apiKey)})`,
    );
  if (response.status === 401) return new SearchError("refused", "it rejected the key. Check TAVILY_API_KEY");
  if ([432, 433].includes(response.status)) return new SearchError("quota_exceeded", `its quota is spent (${reason})`);
  return createStatusError(response.status, response.headers["retry-after"], reason);
}

export const createProvider: ProviderFactory = ({ dispatcher, apiKey, baseUrl }) => {
  const client = tavily({ apiKey, apiBaseURL: baseUrl });
  return {
    async search(query, { limit, signal, site, block, since }) {
      const call: SdkCall = { dispatcher, signal };
      try {
        const { results } = await currentCall.run(call, () =>
          client.search(query, {
            searchDepth: "basic",
            maxResults: limit,
            includeRawContent: "markdown",
            includeDomains: site.length > 0 ? site : undefined,
            excludeDomains: block.length > 0 ? block : undefined,
            startDate: since,
            // The SDK has no option for this field, and forwards unknown options unchanged.
            include_published_date: true,
            timeout: SEARCH_TIMEOUT_MS / 1000,
          }),
        );
        return results.map(({ url, title, content, rawContent, publishedDate }) => ({
          url,
          title,
          snippet: content,
          text: rawContent ?? undefined,
          format: "markdown",
          date: publishedDate,
        }));
      } catch (error) {
        throw toSearchError(error, call.error, apiKey);
      }
    },
  };
};
