import { type Dispatcher, EnvHttpProxyAgent, fetch, type Headers } from "undici";
import manifest from "../../package.json" with { type: "json" };
import type { ProxySettings } from "../config/proxy.ts";
import { getErrorMessage } from "../errors.ts";
import { readLimitedBody } from "../response-body.ts";
import { createStatusError, SearchError } from "./errors.ts";

export const USER_AGENT = `Dossier/${manifest.version}`;
/** Applies to one HTTP request, so that a stalled connection is retried within the search timeout. */
export const SEARCH_TIMEOUT_MS = 30_000;
export const MAX_RESPONSE_BYTES = 50 * 2 ** 20;

export const createProxyDispatcher = (settings: ProxySettings): Dispatcher => new EnvHttpProxyAgent(settings);

export const createResponseSizeError = (): SearchError =>
  new SearchError("invalid", `the response exceeds the limit of ${MAX_RESPONSE_BYTES / 2 ** 20} MB`);

interface RequestOptions {
  dispatcher: Dispatcher;
  signal: AbortSignal;
  query?: Record<string, string | undefined>;
  body?: string | URLSearchParams;
  headers?: Record<string, string>;
  /** The suggested fix for each HTTP status that the user can correct. */
  hintsByStatus?: Record<number, string>;
  /** The retry delays after HTTP 429 without a Retry-After header. */
  rateLimitBackoffMs?: number[];
}

export async function sendRequest(
  endpointUrl: string,
  { dispatcher, signal, query = {}, body, headers, hintsByStatus, rateLimitBackoffMs }: RequestOptions,
): Promise<{ text: string; headers: Headers }> {
  const url = new URL(endpointUrl);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers: { "user-agent": USER_AGENT, ...headers },
      dispatcher,
      signal: AbortSignal.any([signal, AbortSignal.timeout(SEARCH_TIMEOUT_MS)]),
    });
    const bytes = await readLimitedBody(response.body, MAX_RESPONSE_BYTES);
    const { ok, status } = response;
    if (!ok)
      throw createStatusError(status, response.headers.get("retry-after"), hintsByStatus?.[status], rateLimitBackoffMs);
    if (!bytes) throw createResponseSizeError();
    return { text: new TextDecoder().decode(bytes), headers: response.headers };
  } catch (error) {
    throw error instanceof SearchError
      ? error
      : new SearchError("transient", `${url.host} does not answer (${getErrorMessage(error)})`);
  }
}

export function parseJsonBody<Body>(text: string, endpointUrl: string): Body {
  try {
    return JSON.parse(text);
  } catch {
    throw new SearchError("refused", `${new URL(endpointUrl).host} answered with a page, not with search results`);
  }
}

export const requestText = async (endpointUrl: string, request: RequestOptions): Promise<string> =>
  (await sendRequest(endpointUrl, request)).text;

export const requestJson = async <Body>(endpointUrl: string, request: RequestOptions): Promise<Body> =>
  parseJsonBody<Body>(await requestText(endpointUrl, request), endpointUrl);

/** Removes the prefixes that SearXNG and DuckDuckGo interpret as commands, such as `!bang` and `:language`. */
export const stripSearchCommands = (query: string): string =>
  query.replace(/(^|\s)[!:<\\]+/g, "$1").replace(/!+(?=\s|$)/g, "");

export function addSiteOperators(query: string, sites: string[]): string {
  const operators = sites.map((site) => `site:${site}`).join(" OR ");
  return `${query} ${operators}`.trim();
}

/** Returns the shortest standard time range that includes `since`. */
export function getTimeRange(since: string | undefined): "day" | "week" | "month" | "year" | undefined {
  const ageDays = since ? Temporal.Now.plainDateISO("UTC").since(since).days : Infinity;
  if (ageDays > 365) return undefined;
  if (ageDays > 30) return "year";
  if (ageDays > 7) return "month";
  return ageDays > 0 ? "week" : "day";
}
