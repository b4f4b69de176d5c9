import type { EmitEvent } from "../../src/events.ts";
import { createSentenceSet, isDuplicatePage } from "../../src/evidence/duplicates.ts";
import type { Candidate } from "../../src/evidence/ranking/lexical-ranking.ts";
import { findOffTopicPageIds, sharesKeywords } from "../../src/evidence/ranking/relevance.ts";
import type { Reranker } from "../../src/evidence/ranking/reranker.ts";
import { formatReason } from "../../src/reasons.ts";
import type { PageRepository } from "../../src/store/pages.ts";
import type { PageRecord, SearchRepository } from "../../src/store/searches.ts";
import { getPageKey, isLocalFile } from "../../src/text/url.ts";
import type { Passage, Source } from "../../src/types.ts";
import type { DocumentIndexer } from "./document-indexer.ts";

export interface EvidencePoolOptions {
  pages: PageRepository;
  searches: SearchRepository;
  documentIndexer: Pick<DocumentIndexer, "findPassages">;
  question: string;
  language?: string;
  reranker: Reranker;
  emit: EmitEvent;
}

const MAX_MATCHES_WITH_NEIGHBOURS = 20;

/** The pages that a run has accepted as evidence, and the ranking candidates drawn from them. */
export class EvidencePool {
  private readonly options: EvidencePoolOptions;
  private readonly pages: PageRepository;
  private readonly searches: SearchRepository;
  private readonly passagesByPageId = new Map<number, Passage[]>();
  private readonly sentencesByPageId = new Map<number, Set<string>>();
  /** Excludes local files. */
  private acceptedPageIds = new Set<number>();

  constructor(options: EvidencePoolOptions) {
    this.options = options;
    this.pages = options.pages;
    this.searches = options.searches;
    this.reloadAcceptedPages();
  }

  /** Call after loading pages: a page that was downloaded again is not accepted until it is admitted again. */
  reloadAcceptedPages(): void {
    this.acceptedPageIds = new Set(
      this.listPageRecords().flatMap(({ used, pageId, url }) => (used && pageId && !isLocalFile(url) ? pageId : [])),
    );
  }

  listPageRecords(): PageRecord[] {
    return this.searches.listPageRecords();
  }

  countPages(): number {
    return this.listPageRecords().filter(({ used }) => used).length;
  }

  private getPassages(pageId: number): Passage[] {
    return this.passagesByPageId.getOrInsertComputed(pageId, () => this.pages.getPagePassages(pageId));
  }

  private getSentences(pageId: number): Set<string> {
    return this.sentencesByPageId.getOrInsertComputed(pageId, () =>
      createSentenceSet(this.getPassages(pageId).map(({ text }) => text)),
    );
  }

  private isRelevantTo(query: string | undefined, pageId: number): boolean {
    const { question, language } = this.options;
    return !query || [query, question].some((text) => sharesKeywords(text, this.getPassages(pageId), language));
  }

  /** Returns `record` itself if its status is final. An irrelevant page is evaluated again for each query. */
  private evaluatePage(record: PageRecord, query: string | undefined, offTopicPageIds: Set<number>): PageRecord {
    const { pageId, dropped } = record;
    if (!pageId || record.used || (dropped && dropped.code !== "irrelevant" && dropped.code !== "off_topic"))
      return record;
    if (!this.isRelevantTo(query, pageId)) return { ...record, dropped: { code: "irrelevant" } };
    if (offTopicPageIds.has(pageId)) return { ...record, dropped: { code: "off_topic" } };
    // Deduplication across visibilities would hide a public page from queries, or drop text of the private copy.
    const { visibility } = this.pages.getSource(pageId);
    const originalPageId = [...this.acceptedPageIds].find(
      (otherPageId) =>
        this.pages.getSource(otherPageId).visibility === visibility &&
        isDuplicatePage(this.getSentences(pageId), this.getSentences(otherPageId)),
    );
    if (originalPageId) {
      const { url } = this.pages.getSource(originalPageId);
      return { ...record, pageId: originalPageId, dropped: { code: "duplicate", params: { url } } };
    }
    this.acceptedPageIds.add(pageId);
    return { ...record, used: true, dropped: null };
  }

  /** Admits the loaded pages at `urls` that `query` found, except those that the reranker finds off the subject. */
  async admitHits(urls: string[], query: string): Promise<void> {
    const { question, reranker } = this.options;
    const passages = urls
      .flatMap((url) => this.searches.getPageRecord(getPageKey(url)) ?? [])
      .flatMap(({ pageId, used }) => (pageId && !used ? this.getPassages(pageId) : []));
    const offTopicPageIds = await findOffTopicPageIds(passages, { question, query }, reranker);
    for (const url of urls) this.admitPage(url, query, offTopicPageIds);
  }

  /** Accepts or drops a loaded page, and returns its updated record. Without `query`, relevance is not checked. */
  admitPage(url: string, query?: string, offTopicPageIds = new Set<number>()): PageRecord | undefined {
    const previousRecord = this.searches.getPageRecord(getPageKey(url));
    if (!previousRecord) return undefined;
    const record = this.evaluatePage(previousRecord, query, offTopicPageIds);
    if (record !== previousRecord) this.searches.savePageRecord(getPageKey(url), record);
    const { pageId: previousPageId, used: wasUsed } = previousRecord;
    const title = previousPageId ? this.pages.getSource(previousPageId).title : url;
    if (previousPageId && previousPageId !== record.pageId) this.pages.deleteUnused([previousPageId]);
    const [dropped, note] = [record.dropped, record.note].map((reason) => (reason ? formatReason(reason) : undefined));
    if (!wasUsed) this.options.emit({ type: "page", url, title, dropped, note });
    return record;
  }

  /** Makes the run reference this version of a file, so that it stays stored if the file changes or is deleted. */
  retainDocument({ id, url, title }: Source): void {
    const key = `${url} ${id}`;
    if (this.searches.getPageRecord(key)) return;
    const record = { url, pageId: id, used: true, dropped: null, note: null, fetchedAt: Date.now() };
    this.searches.savePageRecord(key, record);
    this.options.emit({ type: "page", url, title });
  }

  /** Returns the ID of the accepted page at `url`, if it is relevant to `query`. */
  findPageId(url: string, query?: string): number | undefined {
    const pageId = this.searches.getPageRecord(getPageKey(url))?.pageId;
    return pageId && this.acceptedPageIds.has(pageId) && this.isRelevantTo(query, pageId) ? pageId : undefined;
  }

  /** Returns the passages of all accepted pages and retained documents, including private ones. */
  listAcceptedPassages(): Passage[] {
    return this.listPageRecords().flatMap(({ used, pageId }) => (used && pageId ? this.getPassages(pageId) : []));
  }

  private listWebCandidates(queries: string[], urls: string[]): Candidate[] {
    const rankByPageId = new Map(urls.flatMap((url) => this.findPageId(url) ?? []).map((pageId) => [pageId, 0]));
    for (const query of queries) {
      const pageIds = (this.searches.getHits(query) ?? []).flatMap(({ url }) => this.findPageId(url, query) ?? []);
      for (const [rank, pageId] of pageIds.entries())
        rankByPageId.set(pageId, Math.min(rank, rankByPageId.get(pageId) ?? rank));
    }
    return [...rankByPageId].flatMap(([pageId, hitRank]) =>
      this.getPassages(pageId).map((passage) => ({ passage, hitRank })),
    );
  }

  private listDocumentCandidates(queries: string[]): Candidate[] {
    const matches = queries.flatMap((query) => this.options.documentIndexer.findPassages(query));
    if (matches.length === 0) return [];
    const neighbours = this.pages.getNeighbours(matches.slice(0, MAX_MATCHES_WITH_NEIGHBOURS));
    return [...new Map([...matches, ...neighbours].map((passage) => [passage.id, passage])).values()]
      .sort((a, b) => a.source.url.localeCompare(b.source.url) || a.position - b.position)
      .map((passage) => ({ passage, hitRank: 0 }));
  }

  /** Returns the document matches of `queries`, their pages' passages and those of `urls`, including private ones. */
  listCandidates(queries: string[], urls: string[] = [], documentQuery = ""): Candidate[] {
    return [...this.listDocumentCandidates([...queries, documentQuery]), ...this.listWebCandidates(queries, urls)];
  }
}
