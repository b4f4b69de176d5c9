import type { Database } from "better-sqlite3";

/** Adds the event log, a run's parent and final plan, and the format version of each report. */
export function addRunEvents(db: Database): void {
  db.exec(`
CREATE TABLE run_events (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, sequence INTEGER NOT NULL, event TEXT NOT NULL,
  PRIMARY KEY (run_id, sequence)) WITHOUT ROWID;
ALTER TABLE runs ADD COLUMN parent_run_id TEXT REFERENCES runs ON DELETE SET NULL;
ALTER TABLE runs ADD COLUMN plan TEXT;
ALTER TABLE reports ADD COLUMN format_version INTEGER NOT NULL DEFAULT 1;`);
}
