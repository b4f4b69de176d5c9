import pLimit from "p-limit";
import type { Environment } from "../../src/config/environment.ts";
import { splitIntoPassages } from "../../src/documents/chunking.ts";
import type { Extractor } from "../../src/documents/extractor.ts";
import type { Downloader } from "../../src/documents/fetch/downloader.ts";
import { ExtractionError, WEB_EXTRACT_TIMEOUT_MS } from "../../src/documents/limits.ts";
import { detectLowContent, detectPlaceholderPage } from "../../src/documents/low-content.ts";
import { formatReason, type Reason } from "../../src/reasons.ts";
import { findExclusionReason, type SearchFilters } from "../../src/search/filters.ts";
import type { Hit } from "../../src/search/types.ts";
import type { PageRecord, SavedHit, SearchRepository } from "../../src/store/searches.ts";
import type { Store } from "../../src/store/store.ts";
import { getPageKey, isWebUrl, stripTracking } from "../../src/text/url.ts";
import { traceSpan } from "../../src/tracing/spans.ts";
import type { Page, Visibility } from "../../src/types.ts";

export interface PageLoaderOptions {
  store: Store;
  runId: string;
  extractor: Extractor;
  filters: SearchFilters;
  allowPrivate: boolean;
  signal: AbortSignal;
  /** Supplies the proxy variables. */
  env?: Environment;
}

interface LoadResult {
  page?: Page;
  dropped?: Reason;
  note?: Reason;
}

const DOWNLOAD_CONCURRENCY = 12;

const formatSpanOutput = ({ page, dropped, note }: LoadResult): object => ({
  title: page?.title,
  passages: page?.blocks.length,
  ...(dropped && { dropped: formatReason(dropped) }),
  ...(note && { note: formatReason(note) }),
});

/** Downloads, parses and stores pages, each at most once per run. */
export class PageLoader {
  private readonly options: PageLoaderOptions;
  private readonly searches: SearchRepository;
  private downloader?: Promise<Downloader>;
  private readonly limitDownloads = pLimit(DOWNLOAD_CONCURRENCY);
  private readonly loadByKey = new Map<string, Promise<void>>();
  private readonly invalidatedKeys = new Set<string>();

  constructor(options: PageLoaderOptions) {
    this.options = options;
    this.searches = options.store.getSearches(options.runId);
  }

  warmUpExtractor(): void {
    this.options.extractor.warmUp();
  }

  /** Parses the text that a provider supplied with `hit`. Returns undefined if it is missing or unusable. */
  async parseSuppliedText(hit: Hit & { visibility?: Visibility }): Promise<Page | undefined> {
    const { url, title, text, format, date, visibility } = hit;
    const { extractor, signal } = this.options;
    if (!text) return undefined;
    try {
      const contentType = format === "markdown" ? "text/markdown" : "text/plain";
      const job = { url, title, date, content: text, contentType };
      const page = await extractor.extract(job, WEB_EXTRACT_TIMEOUT_MS, signal);
      return detectPlaceholderPage(page) ? undefined : { ...page, visibility };
    } catch (error) {
      if (error instanceof ExtractionError) return undefined;
      throw error;
    }
  }

  /** `site` restricts search hits only, not redirect targets or URLs that were requested directly. */
  private findPageExclusionReason(page: { url: string; date?: string }): Reason | undefined {
    return findExclusionReason(page, { ...this.options.filters, site: [] });
  }

  private async downloadPage({ url, title, snippet, date }: SavedHit): Promise<Page> {
    const { allowPrivate, env, extractor, signal } = this.options;
    if (!isWebUrl(url)) throw new ExtractionError({ code: "low_content" });
    this.downloader ??= import("../../src/documents/fetch/downloader.ts").then(
      ({ Downloader }) => new Downloader(allowPrivate, env),
    );
    const downloader = await this.downloader;
    // Parsing counts towards the concurrency limit, so that unparsed downloads cannot accumulate in memory.
    const page = await this.limitDownloads(async () => {
      const { url: finalUrl, bytes, contentType } = await downloader.download(url, signal);
      const exclusionReason = this.findPageExclusionReason({ url: finalUrl });
      if (exclusionReason) throw new ExtractionError(exclusionReason);
      const job = { url, title, date: date ?? undefined, content: bytes, contentType };
      return extractor.extract(job, WEB_EXTRACT_TIMEOUT_MS, signal);
    });
    const placeholderReason = detectPlaceholderPage(page, { title, snippet });
    if (placeholderReason) throw new ExtractionError(placeholderReason);
    return page;
  }

  private async loadPageOrSnippet(hit: SavedHit): Promise<LoadResult> {
    try {
      const page = await this.downloadPage(hit);
      const dropped = this.findPageExclusionReason(page);
      return dropped ? { dropped } : { page };
    } catch (error) {
      if (!(error instanceof ExtractionError)) throw error;
      const { url, title, snippet, date } = hit;
      if (detectLowContent([snippet]) || error.reason.code === "blocked_domain") return { dropped: error.reason };
      return {
        page: { url, title, date: date ?? undefined, blocks: splitIntoPassages([{ text: snippet, heading: "" }]) },
        note: error.reason,
      };
    }
  }

  private async loadAndStore(hit: SavedHit, key: string): Promise<void> {
    const { store, runId } = this.options;
    const { url, visibility } = hit;
    const previousRecord = this.searches.getPageRecord(key);
    if (previousRecord && !this.invalidatedKeys.delete(key)) return;
    const record: PageRecord = { url, pageId: hit.pageId, used: false, dropped: hit.dropped, note: null };
    if (hit.dropped || hit.pageId) {
      const fetchedAt = hit.pageId && this.searches.getSearchTime(hit.pageId);
      return this.searches.savePageRecord(key, { ...record, fetchedAt });
    }
    const startedAt = Date.now();
    const result = await traceSpan("read page", { url }, () => this.loadPageOrSnippet(hit), formatSpanOutput);
    const { page, dropped = null, note = null } = result;
    store.runInTransaction(() => {
      // The graph state may refer to passages of the snippet that the page replaces, so the snippet stays referenced.
      if (previousRecord?.pageId)
        this.searches.savePageRecord(`${key} snippet`, {
          ...previousRecord,
          used: false,
          dropped: { code: "duplicate" },
          note: null,
        });
      const pageId = page ? store.pages.save({ ...page, visibility }) : null;
      this.searches.savePageRecord(key, { ...record, pageId, dropped, note, fetchedAt: startedAt });
      const step = { kind: "read" as const, label: url, startedAt, ms: Date.now() - startedAt };
      store.getJournal(runId).recordStep(`read ${key}`, step);
    });
  }

  /** Stores a page record for `hit`. Concurrent calls for one page share a promise. */
  loadHit(hit: SavedHit): Promise<void> {
    return this.loadByKey.getOrInsertComputed(getPageKey(hit.url), (key) => this.loadAndStore(hit, key));
  }

  /** Stores a page record for a URL that did not come from a search. */
  loadUrl(url: string): Promise<void> {
    const dropped = this.findPageExclusionReason({ url }) ?? null;
    const metadata = { title: "", snippet: "", date: null, pageId: null };
    return this.loadHit({ ...metadata, url: stripTracking(url), dropped, visibility: "public" });
  }

  /** Makes the next load of `url` download it again. The stored record stays until that load ends. */
  invalidateUrl(url: string): void {
    this.invalidatedKeys.add(getPageKey(url));
    this.loadByKey.delete(getPageKey(url));
  }

  /** Waits for pending loads, so abort `signal` first. */
  async close(): Promise<void> {
    await Promise.allSettled(this.loadByKey.values());
    // `loadHit` has already reported a constructor error.
    await this.downloader?.then(
      (downloader) => downloader.close(),
      () => {},
    );
  }
}
