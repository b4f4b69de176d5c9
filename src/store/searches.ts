import type { Reason } from "../reasons.ts";
import type { QueryScope, Visibility } from "../types.ts";
import type { Db } from "./database.ts";
import { deserializeReason, type RowWithReasons, serializeReason } from "./reason-column.ts";
import { SelectionJournal } from "./selections.ts";

export interface SavedHit {
  url: string;
  title: string;
  snippet: string;
  date: string | null;
  /** Set when the provider supplied the page's text. */
  pageId: number | null;
  dropped: Reason | null;
  visibility: Visibility;
}

export interface PageRecord {
  url: string;
  pageId: number | null;
  used: boolean;
  dropped: Reason | null;
  /** The reason why only the search snippet was stored. */
  note: Reason | null;
  /** When the page was requested or its text supplied, in epoch milliseconds. Null if it never was, or if unknown. */
  fetchedAt?: number | null;
}

export interface SearchRecord {
  query: string;
  error: string | null;
}

const CACHE_TTL_MS = 60 * 60_000;

/** One run's searches and page records. Other runs can reuse a search for `CACHE_TTL_MS`. */
export class SearchRepository {
  private readonly db: Db;
  private readonly runId: string;

  constructor(db: Db, runId: string) {
    this.db = db;
    this.runId = runId;
  }

  getSelectionJournal(): SelectionJournal {
    return new SelectionJournal(this.db, this.runId);
  }

  /** Returns undefined if this run has not searched for `query`, or if the search failed without hits. */
  getHits(query: string): SavedHit[] | undefined {
    const searchId = this.db
      .prepare("SELECT search_id FROM run_searches WHERE run_id = ? AND query = ?")
      .pluck()
      .get(this.runId, query);
    if (!searchId) return undefined;
    return this.db
      .prepare<[unknown], RowWithReasons<SavedHit, "dropped">>(
        "SELECT url, title, snippet, date, page_id AS pageId, dropped, visibility FROM hits WHERE search_id = ? ORDER BY rank",
      )
      .all(searchId)
      .map((row) => ({ ...row, dropped: deserializeReason(row.dropped) }));
  }

  /** Returns the error of a search for `query` that failed without hits. */
  getSearchError(query: string): string | undefined {
    return this.db
      .prepare<[string, string], string>(
        "SELECT error FROM run_searches WHERE run_id = ? AND query = ? AND search_id IS NULL AND error IS NOT NULL",
      )
      .pluck()
      .get(this.runId, query);
  }

  /** Returns the time of this run's latest search that supplied the page. A cached search keeps its original time. */
  getSearchTime(pageId: number): number | null {
    return this.db
      .prepare(
        `SELECT max(created_at) FROM hits JOIN run_searches USING (search_id) JOIN searches ON searches.id = search_id
          WHERE page_id = ? AND run_id = ?`,
      )
      .pluck()
      .get(pageId, this.runId) as number | null;
  }

  /** Returns the hits of all of this run's searches. */
  listHits(): Pick<SavedHit, "url" | "visibility">[] {
    return this.db
      .prepare<[string], SavedHit>(
        "SELECT url, visibility FROM run_searches JOIN hits USING (search_id) WHERE run_id = ?",
      )
      .all(this.runId);
  }

  /** Returns the widest scope in which this run has written queries. */
  getQueryScope(): QueryScope {
    return this.db.prepare("SELECT query_scope FROM runs WHERE id = ?").pluck().get(this.runId) as QueryScope;
  }

  saveQueryScope(scope: QueryScope): void {
    this.db.prepare("UPDATE runs SET query_scope = ? WHERE id = ?").run(scope, this.runId);
  }

  private linkSearch(query: string, searchId: unknown, error: string | null): void {
    this.db
      .prepare(
        "INSERT INTO run_searches VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET search_id = excluded.search_id, error = excluded.error",
      )
      .run(this.runId, query, searchId, error);
  }

  /** Links `query` to the newest unexpired search with `cacheKey`. Returns false on a cache miss. */
  reuseCachedSearch(query: string, cacheKey: string): boolean {
    const searchId = this.db
      .prepare("SELECT max(id) FROM searches WHERE key = ? AND created_at > ?")
      .pluck()
      .get(cacheKey, Date.now() - CACHE_TTL_MS);
    if (searchId) this.linkSearch(query, searchId, null);
    return Boolean(searchId);
  }

  /** `createHits` runs inside the transaction, so that a crash cannot leave the pages it stores unreferenced. */
  saveSearch(query: string, cacheKey: string, createHits: () => SavedHit[], error?: string): void {
    const insertRows = (): void => {
      const hits = createHits();
      const isCacheable = hits.length > 0 && !error;
      const searchId = this.db
        .prepare("INSERT INTO searches VALUES (NULL, ?, ?)")
        .run(isCacheable ? cacheKey : "", Date.now()).lastInsertRowid;
      const insertHit = this.db.prepare(
        "INSERT INTO hits VALUES (@searchId, @rank, @url, @title, @snippet, @date, @pageId, @dropped, @visibility)",
      );
      for (const [rank, hit] of hits.entries())
        insertHit.run({ searchId, rank, ...hit, dropped: serializeReason(hit.dropped) });
      this.linkSearch(query, searchId, error ?? null);
    };
    this.db.transaction(insertRows).immediate();
  }

  saveFailure(query: string, error: string): void {
    this.linkSearch(query, null, error);
  }

  /** Deletes the hits of searches in which a provider failed, so that they are repeated. They are never cached. */
  deletePartialSearches(): void {
    const whereClause = "WHERE run_id = ? AND error IS NOT NULL";
    const deleteRows = (): void => {
      const searchIds = this.db.prepare(`SELECT search_id FROM run_searches ${whereClause}`).pluck().all(this.runId);
      this.db.prepare(`UPDATE run_searches SET search_id = NULL ${whereClause}`).run(this.runId);
      for (const searchId of searchIds) this.db.prepare("DELETE FROM searches WHERE id = ?").run(searchId);
    };
    this.db.transaction(deleteRows).immediate();
  }

  listSearches(): SearchRecord[] {
    return this.db
      .prepare<[string], SearchRecord>("SELECT query, error FROM run_searches WHERE run_id = ? ORDER BY query")
      .all(this.runId);
  }

  private selectPageRecords(condition: string, ...values: string[]): PageRecord[] {
    return this.db
      .prepare<string[], RowWithReasons<PageRecord, "dropped" | "note">>(
        `SELECT url, page_id AS pageId, used, dropped, note, fetched_at AS fetchedAt FROM run_pages
          WHERE run_id = ? ${condition} ORDER BY key`,
      )
      .all(this.runId, ...values)
      .map((row) => ({
        ...row,
        used: Boolean(row.used),
        dropped: deserializeReason(row.dropped),
        note: deserializeReason(row.note),
      }));
  }

  getPageRecord(key: string): PageRecord | undefined {
    return this.selectPageRecords("AND key = ?", key)[0];
  }

  listPageRecords(): PageRecord[] {
    return this.selectPageRecords("");
  }

  savePageRecord(key: string, { url, pageId, used, dropped, note, fetchedAt = null }: PageRecord): void {
    this.db
      .prepare(
        `INSERT OR REPLACE INTO run_pages (run_id, key, url, page_id, used, dropped, note, fetched_at)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      )
      .run(this.runId, key, url, pageId, Number(used), serializeReason(dropped), serializeReason(note), fetchedAt);
  }
}
