import { sep } from "node:path";
import type { Reason } from "../reasons.ts";
import type { Page } from "../types.ts";
import type { Db } from "./database.ts";
import type { PageRepository } from "./pages.ts";
import { deserializeReason, type RowWithReasons, serializeReason } from "./reason-column.ts";

export interface IndexedFile {
  path: string;
  /** A fingerprint that changes when the file must be parsed again. */
  stamp: string;
  pageId: number | null;
  problem: Reason | null;
}

export class DocumentRepository {
  private readonly db: Db;
  private readonly pages: PageRepository;

  constructor(db: Db, pages: PageRepository) {
    this.db = db;
    this.pages = pages;
  }

  private selectFiles(whereClause: string, ...values: string[]): IndexedFile[] {
    return this.db
      .prepare<string[], RowWithReasons<IndexedFile, "problem">>(
        `SELECT path, stamp, page_id AS pageId, problem FROM documents ${whereClause}`,
      )
      .all(...values)
      .map((row) => ({ ...row, problem: deserializeReason(row.problem) }));
  }

  /** Returns the file at `root`, or the files below it. */
  listUnder(root: string): IndexedFile[] {
    const prefix = root.endsWith(sep) ? root : root + sep;
    return this.selectFiles("WHERE path = ? OR (path >= ? AND path < ?)", root, prefix, `${prefix}\u{10ffff}`);
  }

  listAll(): IndexedFile[] {
    return this.selectFiles("");
  }

  setTitles(titleByUrl: Map<string, string>): void {
    this.pages.setTitles(titleByUrl);
  }

  /** The previous page is deleted after `insertRow`, so that unchanged content keeps its page ID. */
  private replaceRow(path: string, insertRow: () => void): void {
    this.db
      .transaction(() => {
        const previousPageId = this.db
          .prepare<[string], number | null>("DELETE FROM documents WHERE path = ? RETURNING page_id")
          .pluck()
          .get(path);
        insertRow();
        if (previousPageId) this.pages.deleteUnused([previousPageId]);
      })
      .immediate();
  }

  save(path: string, stamp: string, content: Page | { problem: Reason }): void {
    this.replaceRow(path, () => {
      const [pageId, problem] = ["blocks" in content ? this.pages.save(content) : null, content.problem ?? null];
      this.db.prepare("INSERT INTO documents VALUES (?, ?, ?, ?)").run(path, stamp, pageId, serializeReason(problem));
    });
  }

  remove(path: string): void {
    this.replaceRow(path, () => {});
  }
}
