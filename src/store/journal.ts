import type { Section } from "../report/types.ts";
import type { Step } from "../types.ts";
import type { Db } from "./database.ts";

const ZERO_USAGE = { ms: 0, promptTokens: 0, cachedTokens: 0, outputTokens: 0, firstTokenMs: 0 };

/** The recorded steps of one run. A step that is replayed after a crash reuses its stored result. */
export class Journal {
  private readonly db: Db;
  private readonly runId: string;

  constructor(db: Db, runId: string) {
    this.db = db;
    this.runId = runId;
  }

  recordStep(key: string, step: Pick<Step, "kind" | "label"> & Partial<Step>, result?: unknown): void {
    this.db
      .prepare("INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?)")
      .run(
        this.runId,
        key,
        JSON.stringify({ ...ZERO_USAGE, startedAt: Date.now(), ...step }),
        JSON.stringify(result) ?? null,
      );
  }

  getStepResult<Result>(key: string): Result | undefined {
    const json = this.db.prepare("SELECT result FROM steps WHERE run_id = ? AND key = ?").pluck().get(this.runId, key);
    return json ? JSON.parse(json as string) : undefined;
  }

  listSteps(): Step[] {
    return this.db
      .prepare<[string], string>("SELECT step FROM steps WHERE run_id = ? ORDER BY rowid")
      .pluck()
      .all(this.runId)
      .map((step): Step => JSON.parse(step))
      .sort((a, b) => a.startedAt - b.startedAt);
  }

  saveSection(sectionIndex: number, section: Section): void {
    this.db
      .prepare("INSERT OR REPLACE INTO sections VALUES (?, ?, ?)")
      .run(this.runId, sectionIndex, JSON.stringify(section));
  }

  /** The first `sectionCount` sections of the report. */
  listSections(sectionCount: number): Section[] {
    return this.db
      .prepare<[string, number], string>(
        "SELECT section FROM sections WHERE run_id = ? AND position < ? ORDER BY position",
      )
      .pluck()
      .all(this.runId, sectionCount)
      .map((section) => JSON.parse(section));
  }
}
