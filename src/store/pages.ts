import { createHash } from "node:crypto";
import { segmentUnspacedScripts } from "../text/segment-unspaced-scripts.ts";
import { isLocalFile } from "../text/url.ts";
import type { Page, Passage, Source } from "../types.ts";
import type { Db } from "./database.ts";

interface PassageRow {
  id: number;
  position: number;
  heading: string;
  pdf_page: number | null;
  text: string;
  page_id: number;
  slide: number | null;
  sheet: string | null;
  row_number: number | null;
  chapter: string | null;
  is_ocr: number | null;
  structure: string | null;
}

export interface RunPage extends Pick<Source, "id" | "url" | "visibility"> {
  isUsed: boolean;
}

export type SearchScope = { pageIds: number[] };

const MAX_QUERY_WORDS = 24;

export class PageRepository {
  private readonly db: Db;
  private readonly sources = new Map<number, Source>();
  private titleByUrl = new Map<string, string>();

  constructor(db: Db) {
    this.db = db;
    db.function("segment_scripts", segmentUnspacedScripts);
  }

  /** Each block becomes one passage. A page that is already stored with the same text and visibility keeps its ID. */
  save({ url, title, date, blocks, visibility = isLocalFile(url) ? "private" : "public" }: Page): number {
    const hasher = createHash("sha256").update(JSON.stringify([title, date, visibility]));
    // Hashing block by block avoids a second copy of a large file.
    for (const block of blocks) hasher.update(JSON.stringify(block));
    const hash = hasher.digest("base64");
    const insertPage = (): number => {
      const existingId = this.db
        .prepare<[string, string], number>("SELECT id FROM pages WHERE url = ? AND hash = ?")
        .pluck()
        .get(url, hash);
      if (existingId) return existingId;
      const id = this.db
        .prepare("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?)")
        .run(url, hash, title, date ?? null, visibility).lastInsertRowid;
      const addPassage = this.db.prepare("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
      for (const [position, block] of blocks.entries()) {
        const { heading, pdfPage, slide, sheet, row, chapter, isOcr, text, structure } = block;
        addPassage.run(
          id,
          position,
          heading,
          pdfPage ?? null,
          text,
          slide ?? null,
          sheet ?? null,
          structure ?? null,
          row ?? null,
          chapter ?? null,
          isOcr ? 1 : null,
        );
      }
      this.db
        .prepare(`INSERT INTO passage_index (rowid, text)
          SELECT id, segment_scripts(? || ' ' || heading || ' ' || text) FROM passages WHERE page_id = ? ORDER BY position`)
        .run(title, id);
      return Number(id);
    };
    return this.db.transaction(insertPage).immediate();
  }

  getSource(id: number): Source {
    let source = this.sources.get(id);
    if (!source) {
      const row = this.db.prepare("SELECT id, url, title, date, visibility FROM pages WHERE id = ?").get(id) as Source;
      source = { ...row, title: this.titleByUrl.get(row.url) ?? row.title, date: row.date ?? undefined };
      this.sources.set(id, source);
    }
    return source;
  }

  /** Overrides titles for this connection only: a file's title depends on the other files that a run selects. */
  setTitles(titleByUrl: Map<string, string>): void {
    this.titleByUrl = titleByUrl;
    this.sources.clear();
  }

  /** The pages that a run read. `isUsed` is false for a page that it dropped. */
  listRunPages(runId: string): RunPage[] {
    return this.db
      .prepare<[string], Omit<RunPage, "isUsed"> & { used: number }>(
        "SELECT id, pages.url, visibility, used FROM run_pages JOIN pages ON id = page_id WHERE run_id = ?",
      )
      .all(runId)
      .map(({ used, ...page }) => ({ ...page, isUsed: Boolean(used) }));
  }

  /** Every stored version of every local file. */
  listFilePages(): Pick<Source, "id" | "url">[] {
    return this.db.prepare<[], Pick<Source, "id" | "url">>("SELECT id, url FROM pages WHERE url GLOB 'file:*'").all();
  }

  private selectPassages(sql: string, ...values: unknown[]): Passage[] {
    return this.db
      .prepare<unknown[], PassageRow>(sql)
      .all(...values)
      .map(({ id, position, heading, pdf_page, text, page_id, structure, ...locator }) => ({
        id,
        position,
        heading,
        text,
        pdfPage: pdf_page ?? undefined,
        source: this.getSource(page_id),
        ...(locator.slide && { slide: locator.slide }),
        ...(locator.sheet && { sheet: locator.sheet }),
        ...(locator.row_number && { row: locator.row_number }),
        ...(locator.chapter && { chapter: locator.chapter }),
        ...(locator.is_ocr && { isOcr: true }),
        ...(structure && { structure }),
      }));
  }

  getPagePassages(pageId: number): Passage[] {
    return this.selectPassages("SELECT * FROM passages WHERE page_id = ? ORDER BY position", pageId);
  }

  /** Returns the passages in the order of `ids`. */
  getPassages(ids: number[]): Passage[] {
    return this.selectPassages(
      "SELECT p.* FROM json_each(?) j JOIN passages p ON p.id = j.value ORDER BY j.key",
      JSON.stringify(ids),
    );
  }

  /** Returns the previous and the next passage of each of `passages`, in input order, without removing duplicates. */
  getNeighbours(passages: Passage[]): Passage[] {
    const keys = passages.flatMap(({ source, position }) =>
      [position - 1, position + 1].map((adjacent) => [source.id, adjacent]),
    );
    return this.selectPassages(
      `SELECT p.* FROM json_each(?) j CROSS JOIN passages p
        ON p.page_id = j.value ->> 0 AND p.position = j.value ->> 1 ORDER BY j.key`,
      JSON.stringify(keys),
    );
  }

  /** Returns at most `limit` full-text matches of `words` in `scope`, as candidates for in-memory ranking. */
  searchPassages(words: string[], scope: SearchScope, limit: number): Passage[] {
    if (words.length === 0) return [];
    const query = words
      .slice(0, MAX_QUERY_WORDS)
      .map((word) => `"${word.replaceAll('"', '""')}"`)
      .join(" OR ");
    const sql = `SELECT p.* FROM passage_index(?) i CROSS JOIN passages p ON p.id = i.rowid
      WHERE +p.page_id IN (SELECT value FROM json_each(?)) ORDER BY bm25(passage_index), p.id LIMIT ?`;
    return this.selectPassages(sql, query, JSON.stringify(scope.pageIds), limit);
  }

  /** Deletes each of `pageIds` that no run, cached search or indexed file references. */
  deleteUnused(pageIds: number[]): void {
    const unusedIdsSql = `SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM run_pages WHERE page_id = value)
      AND NOT EXISTS (SELECT 1 FROM hits WHERE page_id = value) AND NOT EXISTS (SELECT 1 FROM documents WHERE page_id = value)`;
    const ids = JSON.stringify(pageIds);
    this.db
      .prepare(`DELETE FROM passage_index WHERE rowid IN (SELECT id FROM passages WHERE page_id IN (${unusedIdsSql}))`)
      .run(ids);
    this.db.prepare(`DELETE FROM pages WHERE id IN (${unusedIdsSql})`).run(ids);
  }
}
