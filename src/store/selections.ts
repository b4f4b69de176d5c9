import type { Db } from "./database.ts";

/** Journals the results of one run's rankings, so that a replayed node does not depend on recomputing them. */
export class SelectionJournal {
  private readonly db: Db;
  private readonly runId: string;

  constructor(db: Db, runId: string) {
    this.db = db;
    this.runId = runId;
  }

  /** Returns the selection stored under `key`, or stores the JSON-serialisable result of `compute`. */
  async getOrCompute<Selection>(key: string, compute: () => Promise<Selection>): Promise<Selection> {
    const json = this.db
      .prepare<[string, string], string>("SELECT selection FROM selections WHERE run_id = ? AND key = ?")
      .pluck()
      .get(this.runId, key);
    if (json) return JSON.parse(json);
    const selection = await compute();
    this.db.prepare("INSERT INTO selections VALUES (?, ?, ?)").run(this.runId, key, JSON.stringify(selection));
    return selection;
  }

  /**
   * Deletes the selection under `key`, or all selections, so that they are recomputed from the current evidence.
   * A selection with the key of a finished step is kept, because that step's model reply refers to it.
   */
  invalidateSelections(key?: string): void {
    this.db
      .prepare(
        `DELETE FROM selections WHERE run_id = @runId AND (@key IS NULL OR key = @key)
          AND key NOT IN (SELECT key FROM steps WHERE run_id = @runId)`,
      )
      .run({ runId: this.runId, key: key ?? null });
  }
}
