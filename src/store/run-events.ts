import type { Statement } from "better-sqlite3";
import type { RunOutcomeEvent, RunProgressEvent } from "../events.ts";
import type { RunResult } from "../types.ts";
import type { Db } from "./database.ts";

/** An outcome is stored without its findings, which `reports` already holds. */
export interface StoredOutcome {
  type: RunOutcomeEvent["type"];
  result: Pick<RunResult, "question" | "status" | "clarification" | "error" | "usage">;
}

export type StoredEvent = (RunProgressEvent | StoredOutcome) & { sequence: number };

/** The numbered events of one run. */
export class RunEventRepository {
  private readonly db: Db;
  private readonly runId: string;
  private insertStatement: Statement | undefined;

  constructor(db: Db, runId: string) {
    this.db = db;
    this.runId = runId;
  }

  append({ sequence, ...event }: StoredEvent): void {
    this.insertStatement ??= this.db.prepare("INSERT INTO run_events VALUES (?, ?, ?)");
    this.insertStatement.run(this.runId, sequence, JSON.stringify(event));
  }

  /** Returns 0 if the run has no stored event. */
  getLastSequence(): number {
    const sql = "SELECT max(sequence) FROM run_events WHERE run_id = ?";
    return this.db.prepare<[string], number | null>(sql).pluck().get(this.runId) ?? 0;
  }

  listAfter(afterSequence: number): StoredEvent[] {
    return this.db
      .prepare<[string, number], { sequence: number; event: string }>(
        "SELECT sequence, event FROM run_events WHERE run_id = ? AND sequence > ? ORDER BY sequence",
      )
      .all(this.runId, afterSequence)
      .map(({ sequence, event }) => ({ ...JSON.parse(event), sequence }));
  }
}
