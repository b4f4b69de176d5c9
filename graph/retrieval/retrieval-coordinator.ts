import type { EmitEvent } from "../../src/events.ts";
import type { RunFiles } from "../../src/report/run-files.ts";
import type { PageRecord, SearchRepository } from "../../src/store/searches.ts";
import type { RunState } from "../state.ts";
import { awaitAll } from "./await-all.ts";
import type { DocumentIndexer } from "./document-indexer.ts";
import type { EvidencePool } from "./evidence-pool.ts";
import { OutageDetector } from "./outage-detector.ts";
import type { PageLoader } from "./page-loader.ts";
import type { QueryFilter } from "./query-filter.ts";
import type { SearchResult, SearchService } from "./search-service.ts";

export interface RetrievalCoordinatorOptions {
  searchService: SearchService;
  pageLoader: PageLoader;
  documentIndexer: DocumentIndexer;
  evidencePool: EvidencePool;
  queryFilter: QueryFilter;
  searches: SearchRepository;
  runFiles: RunFiles;
  emit: EmitEvent;
  isImmediateReportRequested(): boolean;
}

/** Sequences searching, page loading and admission. Finished work is read from the store, so calls are idempotent. */
export class RetrievalCoordinator {
  private readonly options: RetrievalCoordinatorOptions;
  private readonly outageDetector: OutageDetector;
  /** The failures of earlier executions of the run, until `retryFailures` consumes them. */
  private readonly failedQueries: string[];
  private readonly failedUrls: string[];

  constructor(options: RetrievalCoordinatorOptions) {
    this.options = options;
    this.outageDetector = new OutageDetector(options.searches);
    this.failedQueries = options.searchService.listFailedSearches().map(({ query }) => query);
    this.failedUrls = this.outageDetector.listRetryUrls();
  }

  private async searchAndPrefetch(query: string): Promise<SearchResult> {
    const { searchService, documentIndexer, pageLoader, emit } = this.options;
    const result = await searchService.runSearch(query);
    const documentCount = new Set(documentIndexer.findPassages(query).map(({ source }) => source.id)).size;
    emit({ type: "search", query, hits: result.hits.length + documentCount, error: result.error });
    // A later `loadHit` returns the same promise, so its caller receives the rejection.
    for (const hit of result.hits) pageLoader.loadHit(hit).catch(() => {});
    return result;
  }

  /** Searches and prefetches without admitting pages. Returns only the hits from which queries may be written. */
  async previewSearch(query: string): Promise<SearchResult> {
    const { hits, error } = await this.searchAndPrefetch(query);
    return { hits: this.options.queryFilter.filterHits(hits), error };
  }

  /** Runs `queries` concurrently and admits their pages. Returns each query's error, or undefined on success. */
  async searchAndAdmit(queries: string[], firstSearchNumber: number): Promise<(string | undefined)[]> {
    const { searchService, pageLoader, documentIndexer, evidencePool, runFiles, isImmediateReportRequested } =
      this.options;
    const earlierHits = searchService.listHits();
    const results = await awaitAll(queries.map((query) => this.searchAndPrefetch(query)));
    const hits = results.flatMap((result) => result.hits);
    await awaitAll(hits.map((hit) => pageLoader.loadHit(hit)));
    evidencePool.reloadAcceptedPages();
    // Admission follows query order, so that response timing does not decide which duplicate is kept.
    for (const [index, query] of queries.entries()) {
      await evidencePool.admitHits(results[index]?.hits.map(({ url }) => url) ?? [], query);
      const documentMatches = documentIndexer.findPassages(query);
      for (const { source } of documentMatches) evidencePool.retainDocument(source);
      runFiles.writeSearchNote(firstSearchNumber + index, query, documentMatches);
    }
    if (!isImmediateReportRequested()) this.outageDetector.checkPages(hits, earlierHits);
    return results.map(({ error }) => error);
  }

  /** Loads and admits the pages at `urls`, and returns their records. */
  async loadAndAdmit(urls: string[]): Promise<(PageRecord | undefined)[]> {
    const { pageLoader, evidencePool } = this.options;
    await awaitAll(urls.map((url) => pageLoader.loadUrl(url)));
    evidencePool.reloadAcceptedPages();
    return urls.map((url) => evidencePool.admitPage(url));
  }

  /** After a resume, repeats the failed searches and the page requests that failed with a network error. */
  async retryFailures({ searched, addresses, attempts }: RunState): Promise<void> {
    const { searches, pageLoader, evidencePool } = this.options;
    const [queries, urls] = [this.failedQueries.splice(0), this.failedUrls.splice(0)];
    const hasFailures = queries.length + urls.length > 0;
    const hasPendingAdmission =
      attempts > 0 && evidencePool.listPageRecords().some(({ used, dropped }) => !used && !dropped);
    if (!hasFailures && !hasPendingAdmission) return;
    if (hasFailures) searches.getSelectionJournal().invalidateSelections();
    if (queries.length > 0) searches.deletePartialSearches();
    for (const url of urls) pageLoader.invalidateUrl(url);
    await this.searchAndAdmit(searched, 1);
    await this.loadAndAdmit(addresses);
  }
}
