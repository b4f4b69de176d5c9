import { rmSync } from "node:fs";
import { DossierError } from "../errors.ts";
import type { Checkpointer, StateFormat } from "./checkpointer.ts";
import { type Db, openDatabase } from "./database.ts";
import { DocumentRepository } from "./documents.ts";
import { Journal } from "./journal.ts";
import { lockRun } from "./lock.ts";
import { PageRepository } from "./pages.ts";
import { RunEventRepository } from "./run-events.ts";
import { RunRepository } from "./runs.ts";
import { SearchRepository } from "./searches.ts";

interface DeletionRequest {
  runIds: string[];
  documentPaths: string[];
  pageIds?: number[];
}

export class Store implements Disposable {
  readonly home: string;
  readonly runs: RunRepository;
  readonly pages: PageRepository;
  readonly documents: DocumentRepository;
  private readonly db: Db;

  constructor(home: string, db: Db = openDatabase(home)) {
    this.home = home;
    this.db = db;
    this.runs = new RunRepository(this.db, home);
    this.pages = new PageRepository(this.db);
    this.documents = new DocumentRepository(this.db, this.pages);
  }

  /** Returns a store on the same connection with separate title overrides and caches. Only the original is closed. */
  createView(): Store {
    return new Store(this.home, this.db);
  }

  /** Commits the writes of the synchronous `work` together, or none if it throws. Calls may be nested. */
  runInTransaction<Result>(work: () => Result): Result {
    return this.db.transaction(work).immediate();
  }

  /** The checkpointer imports LangGraph, which reading a saved run does not need. */
  async openCheckpointer(format: StateFormat): Promise<Checkpointer> {
    const { Checkpointer } = await import("./checkpointer.ts");
    return new Checkpointer(this.db, format);
  }

  getEvents(runId: string): RunEventRepository {
    return new RunEventRepository(this.db, runId);
  }

  getJournal(runId: string): Journal {
    return new Journal(this.db, runId);
  }

  getSearches(runId: string): SearchRepository {
    return new SearchRepository(this.db, runId);
  }

  /**
   * Deletes runs, index entries and the pages that nothing else references, in one transaction.
   * Throws before any change if one of the runs is running.
   */
  deleteData({ runIds, documentPaths, pageIds = [] }: DeletionRequest): void {
    const directories = runIds.map((id) => this.runs.getRunDirectory(id));
    using locks = new DisposableStack();
    for (const directory of directories) locks.use(lockRun(directory));
    this.runInTransaction(() => {
      for (const id of runIds) this.deleteRunRows(id);
      for (const path of documentPaths) this.documents.remove(path);
      this.pages.deleteUnused(pageIds);
      // Until the index is merged, it keeps the words of deleted passages.
      this.db.exec("INSERT INTO passage_index (passage_index) VALUES ('optimize')");
    });
    locks.dispose();
    for (const directory of directories) rmSync(directory, { recursive: true, force: true });
    this.db.pragma("wal_checkpoint(TRUNCATE)");
  }

  /** Rewrites the database and empties the WAL, since `secure_delete` misses copies left by B-tree rebalancing. */
  eraseDeletedBytes(): void {
    this.db.exec("VACUUM");
    const isBusy = this.db.pragma("wal_checkpoint(TRUNCATE)", { simple: true });
    if (isBusy)
      throw new DossierError(
        "locked",
        `Another process is reading ${this.db.name}, so deleted text remains in the store's files.`,
        "Run the command again when that process has ended.",
      );
  }

  private deleteRunRows(id: string): void {
    const selectColumn = <Value>(sql: string, ...values: string[]): Value[] =>
      this.db
        .prepare<string[], Value>(sql)
        .pluck()
        .all(...values);
    const searchIds = JSON.stringify(selectColumn("SELECT search_id FROM run_searches WHERE run_id = ?", id));
    const pageIds = [
      ...selectColumn<number>("SELECT page_id FROM run_pages WHERE run_id = ?", id),
      ...selectColumn<number>(
        "SELECT page_id FROM hits WHERE search_id IN (SELECT value FROM json_each(?))",
        searchIds,
      ),
    ];
    this.db.prepare("DELETE FROM runs WHERE id = ?").run(id);
    this.db
      .prepare(
        "DELETE FROM searches WHERE id IN (SELECT value FROM json_each(?)) AND NOT EXISTS (SELECT 1 FROM run_searches WHERE search_id = searches.id)",
      )
      .run(searchIds);
    this.pages.deleteUnused(pageIds.filter(Boolean));
    for (const table of selectColumn<string>(
      "SELECT name FROM sqlite_master WHERE name IN ('checkpoints', 'writes')",
    )) {
      this.db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(id);
    }
  }

  close(): void {
    this.db.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
