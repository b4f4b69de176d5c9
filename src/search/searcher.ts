import PQueue from "p-queue";
import type { Environment } from "../config/environment.ts";
import { getErrorMessage } from "../errors.ts";
import type { EmitEvent } from "../events.ts";
import type { Reason } from "../reasons.ts";
import { runWithRetries } from "../retry.ts";
import { parsePublishedDate } from "../text/dates.ts";
import { toSingleLine, truncateText } from "../text/sanitize.ts";
import { getPageKey, isWebUrl, stripTracking } from "../text/url.ts";
import type { Visibility } from "../types.ts";
import { SearchError } from "./errors.ts";
import { findExclusionReason, type SearchFilters } from "./filters.ts";
import { interleaveLists } from "./interleave.ts";
import { removeOperators } from "./operators.ts";
import { readSearchTimeoutMs, SearchTimeout } from "./timeout.ts";
import type { Hit, SearchProvider } from "./types.ts";

export interface MergedHits {
  hits: (Hit & { visibility: Visibility; dropped?: Reason })[];
  /** The name and error message of each provider that failed. */
  error?: string;
}

interface SearcherServices {
  emit: EmitEvent;
  signal: AbortSignal;
  env?: Environment;
  loadFallbackProvider?: () => Promise<SearchProvider>;
}

const HITS_PER_SEARCH = 8;
const MAX_QUERY_CHARS = 380;
const MAX_WEB_TEXT_CHARS = 2_000_000;
const MIN_REPORTED_DELAY_MS = 1000;

/** Runs in one process share each service's rate limit. */
const queues = new Map<string, PQueue>();

const getQueue = ({ name, intervalMs }: SearchProvider): PQueue =>
  queues.getOrInsertComputed(
    `${name} ${intervalMs}`,
    () =>
      new PQueue(
        intervalMs ? { concurrency: 1, interval: intervalMs, intervalCap: 1, strict: true } : { concurrency: 6 },
      ),
  );

/** Queries all providers within their rate limits and merges their hits. */
export class Searcher {
  private readonly providers: SearchProvider[];
  private readonly filters: SearchFilters;
  private readonly services: SearcherServices;
  private readonly timeoutMs: number;
  private readonly permanentErrors = new Map<SearchProvider, SearchError>();
  private readonly latestTimeoutErrors = new Map<SearchProvider, SearchError>();
  private readonly truncatedUrls = new Set<string>();
  private fallbackProvider?: Promise<SearchProvider>;

  constructor(providers: SearchProvider[], filters: SearchFilters, services: SearcherServices) {
    this.providers = providers;
    this.filters = filters;
    this.services = services;
    this.timeoutMs = readSearchTimeoutMs(services.env ?? {});
  }

  private async runAttempt(provider: SearchProvider, query: string, timeout: SearchTimeout): Promise<Hit[]> {
    const permanentError = this.permanentErrors.get(provider);
    if (permanentError) throw permanentError;
    try {
      const hits = await timeout.runAttempt(
        (signal) => provider.search(query, { ...this.filters, limit: HITS_PER_SEARCH, signal }),
        this.services.signal,
      );
      if (!Array.isArray(hits)) throw new Error(`search() must return an array of hits, but returned ${typeof hits}`);
      return hits;
    } catch (error) {
      const kind = error instanceof SearchError && error.kind;
      if (kind === "refused" || kind === "quota_exceeded") this.permanentErrors.set(provider, error as SearchError);
      if (kind === "timeout") this.latestTimeoutErrors.set(provider, error as SearchError);
      throw error;
    }
  }

  private searchWithRetries(provider: SearchProvider, query: string): Promise<Hit[]> {
    const { emit, signal } = this.services;
    const timeout = new SearchTimeout(this.timeoutMs);
    const timeoutErrorBeforeQueueing = this.latestTimeoutErrors.get(provider);
    const runQueuedAttempt = (): Promise<Hit[]> => {
      // Queries that were queued behind a timed-out query fail with it; otherwise their timeouts would accumulate.
      const latestTimeoutError = this.latestTimeoutErrors.get(provider);
      return latestTimeoutError === timeoutErrorBeforeQueueing
        ? this.runAttempt(provider, query, timeout)
        : Promise.reject(latestTimeoutError);
    };
    return runWithRetries(() => getQueue(provider).add(runQueuedAttempt, { signal }), {
      signal,
      getPolicy: (error) => (error instanceof SearchError ? error.retryPolicy : undefined),
      onRetry: (_, delayMs) => {
        if (delayMs >= MIN_REPORTED_DELAY_MS)
          emit({ type: "waiting", message: `${provider.name} asks for a pause of ${Math.ceil(delayMs / 1000)} s` });
      },
    });
  }

  private async queryProvider(
    provider: SearchProvider,
    query: string,
  ): Promise<{ hits: Hit[]; visibility: Visibility }> {
    const { emit, loadFallbackProvider } = this.services;
    try {
      const permanentError = this.permanentErrors.get(provider);
      if (permanentError) throw permanentError;
      const hits = await this.searchWithRetries(provider, query);
      return { hits, visibility: provider.visibility === "public" ? "public" : "private" };
    } catch (error) {
      const isQuotaExceeded = error instanceof SearchError && error.kind === "quota_exceeded";
      if (!isQuotaExceeded || !loadFallbackProvider || !this.providers.includes(provider))
        throw new Error(`${provider.name}: ${truncateText(toSingleLine(getErrorMessage(error)), 240)}`);
      if (!this.fallbackProvider)
        emit({ type: "notice", message: "Tavily's keyless tier is spent, so the search goes on with DuckDuckGo." });
      this.fallbackProvider ??= loadFallbackProvider();
      return this.queryProvider(await this.fallbackProvider, query);
    }
  }

  private prepareQuery(query: string): string {
    const terms = removeOperators(query);
    if (terms.length <= MAX_QUERY_CHARS) return terms;
    const message = `The query "${truncateText(toSingleLine(terms), 40)}" was truncated from ${terms.length} to at most ${MAX_QUERY_CHARS} characters.`;
    this.services.emit({ type: "notice", message });
    return truncateText(terms, MAX_QUERY_CHARS).replace(/…$/, "");
  }

  private limitHitText(hit: MergedHits["hits"][number]): MergedHits["hits"][number] {
    const { url, text, dropped } = hit;
    if (!text || text.length <= MAX_WEB_TEXT_CHARS) return hit;
    if (!dropped && !this.truncatedUrls.has(url)) {
      const message = `The text of ${url} was truncated from ${text.length} to ${MAX_WEB_TEXT_CHARS} characters.`;
      this.services.emit({ type: "notice", message });
      this.truncatedUrls.add(url);
    }
    return { ...hit, text: truncateText(text, MAX_WEB_TEXT_CHARS) };
  }

  async search(query: string): Promise<MergedHits> {
    const preparedQuery = this.prepareQuery(query);
    const results = await Promise.allSettled(
      this.providers.map((provider) => this.queryProvider(provider, preparedQuery)),
    );
    this.services.signal.throwIfAborted();
    const hitLists = results.map((result) => (result.status === "fulfilled" ? this.normalizeHits(result.value) : []));
    const hitsByPageKey = new Map<string, MergedHits["hits"][number]>();
    for (const hit of interleaveLists(hitLists)) {
      const existingHit = hitsByPageKey.get(getPageKey(hit.url)) ?? hit;
      const { text, format } = existingHit.text ? existingHit : hit;
      const visibility = existingHit.visibility === "private" ? "private" : hit.visibility;
      hitsByPageKey.set(getPageKey(hit.url), { ...existingHit, text, format, visibility });
    }
    const errors = results.flatMap((result) => (result.status === "rejected" ? [getErrorMessage(result.reason)] : []));
    return {
      hits: [...hitsByPageKey.values()].map((hit) => this.limitHitText(hit)),
      error: errors.join("; ") || undefined,
    };
  }

  private normalizeHits({ hits, visibility }: { hits: Hit[]; visibility: Visibility }): MergedHits["hits"] {
    let acceptedCount = 0;
    return (
      hits
        // A hit that includes `text` may use any URL scheme that is safe in a link.
        .filter(
          ({ url, text }) =>
            isWebUrl(url) ||
            (text && URL.canParse(url) && !/^\s*(javascript|data|vbscript|file):/i.test(new URL(url).href)),
        )
        .map(({ url, title, snippet, text, format, date }) => {
          const hit = {
            url: stripTracking(url),
            title: truncateText(toSingleLine(title ?? ""), 200),
            snippet: truncateText(toSingleLine(snippet ?? truncateText(text ?? "", 600)), 2000),
            text,
            format,
            date: parsePublishedDate(date),
            visibility,
          };
          return { ...hit, dropped: findExclusionReason(hit, this.filters) };
        })
        .filter(({ dropped }) => acceptedCount < HITS_PER_SEARCH && (dropped || ++acceptedCount))
    );
  }
}
