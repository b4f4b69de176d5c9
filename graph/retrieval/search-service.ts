import type { Environment } from "../../src/config/environment.ts";
import { DossierError } from "../../src/errors.ts";
import type { EmitEvent } from "../../src/events.ts";
import type { SearchFilters } from "../../src/search/filters.ts";
import { getUrlVariableName } from "../../src/search/registry.ts";
import { type MergedHits, Searcher } from "../../src/search/searcher.ts";
import type { SearchProvider } from "../../src/search/types.ts";
import type { Journal } from "../../src/store/journal.ts";
import type { SavedHit, SearchRepository } from "../../src/store/searches.ts";
import type { Store } from "../../src/store/store.ts";
import { traceSpan } from "../../src/tracing/spans.ts";
import { awaitAll } from "./await-all.ts";
import type { PageLoader } from "./page-loader.ts";

export interface SearchServiceOptions {
  store: Store;
  runId: string;
  providers: SearchProvider[];
  hasCustomSources: boolean;
  loadFallbackProvider?: () => Promise<SearchProvider>;
  filters: SearchFilters;
  pageLoader: Pick<PageLoader, "parseSuppliedText" | "warmUpExtractor">;
  env: Environment;
  emit: EmitEvent;
  signal: AbortSignal;
  /** Ignores the cached searches of other runs. This run's finished searches are still not repeated. */
  bypassCache?: boolean;
}

export interface SearchResult {
  hits: SavedHit[];
  /** Set only if the search failed without hits. */
  error?: string;
}

export const createSearchError = (error: string): DossierError =>
  new DossierError(
    "search_failed",
    `The search failed (${error}).`,
    "Mend that or wait, or choose another provider with --search.",
  );

/** Sends one run's queries to its providers and stores the hits. A finished search is never repeated. */
export class SearchService {
  private readonly options: SearchServiceOptions;
  private readonly searches: SearchRepository;
  private readonly journal: Journal;
  private readonly searcher: Searcher;

  constructor(options: SearchServiceOptions) {
    this.options = options;
    this.searches = options.store.getSearches(options.runId);
    this.journal = options.store.getJournal(options.runId);
    this.searcher = new Searcher(options.providers, options.filters, options);
  }

  /** Returns true if the run has any provider, public or private. */
  hasProviders(): boolean {
    return this.options.providers.length > 0;
  }

  /** Returns the searches in which at least one provider failed. */
  listFailedSearches(): { query: string; error: string }[] {
    return this.searches.listSearches().flatMap(({ query, error }) => (error ? { query, error } : []));
  }

  listHits(): Pick<SavedHit, "url" | "visibility">[] {
    return this.searches.listHits();
  }

  /** The key of a run with custom sources includes the run ID, because their results may differ between runs. */
  private createCacheKey(query: string): string {
    const { providers, env, filters, hasCustomSources, runId } = this.options;
    const endpoints = providers.map(({ name }) => [name, env[getUrlVariableName(name)]]);
    return JSON.stringify([endpoints, filters, query.toLowerCase(), hasCustomSources && runId]);
  }

  private async queryProviders(query: string): Promise<void> {
    const { store, pageLoader, hasCustomSources } = this.options;
    const [stepKey, startedAt] = [`search ${query}`, Date.now()];
    const pendingResponse = this.journal.getStepResult<MergedHits>(stepKey) ?? this.searcher.search(query);
    pageLoader.warmUpExtractor();
    const { hits: responseHits, error } = await pendingResponse;
    if (error && responseHits.length === 0) return this.searches.saveFailure(query, error);
    // A format 1 journal entry has hits without a visibility.
    const defaultVisibility = hasCustomSources ? "private" : "public";
    const hits = responseHits.map((hit) => ({ ...hit, visibility: hit.visibility ?? defaultVisibility }));
    const step = { kind: "search" as const, label: query, startedAt, ms: Date.now() - startedAt };
    // The response is journaled while its text is parsed, so that a crash does not repeat a paid request.
    this.journal.recordStep(stepKey, step, { hits, error });
    const pages = await awaitAll(
      hits.map(async (hit) => (hit.dropped ? undefined : pageLoader.parseSuppliedText(hit))),
    );
    const createSavedHits = (): SavedHit[] =>
      hits.map(({ url, title, snippet = "", date = null, dropped = null, visibility }, rank) => {
        const page = pages[rank];
        return { url, title, snippet, date, dropped, visibility, pageId: page ? store.pages.save(page) : null };
      });
    this.searches.saveSearch(query, this.createCacheKey(query), createSavedHits, error);
    this.journal.recordStep(stepKey, step);
  }

  private async ensureSearchStored(query: string): Promise<void> {
    if (this.searches.getHits(query)) return;
    if (!this.hasProviders()) return this.searches.saveSearch(query, "", () => []);
    const isCacheHit = !this.options.bypassCache && this.searches.reuseCachedSearch(query, this.createCacheKey(query));
    if (!isCacheHit) await this.queryProviders(query);
  }

  /** Returns all hits of `query`, including private and filtered ones. */
  runSearch(query: string): Promise<SearchResult> {
    const loadResult = async (): Promise<SearchResult> => {
      await this.ensureSearchStored(query);
      const hits = this.searches.getHits(query);
      return { hits: hits ?? [], error: hits ? undefined : this.searches.getSearchError(query) };
    };
    return traceSpan("search", { query }, loadResult, ({ hits, error }) => ({
      hits: hits.map(({ url }) => url),
      error,
    }));
  }
}
