import { join } from "node:path";
import type { RunOptions } from "../config/options.ts";
import { DossierError } from "../errors.ts";
import type { Report } from "../report/types.ts";
import { toSingleLine } from "../text/sanitize.ts";
import type { PlanSection, RunResult, RunStatus, RunSummary } from "../types.ts";
import type { Db } from "./database.ts";
import { isLocked } from "./lock.ts";
import { assignClaimIds, REPORT_FORMAT } from "./report-upgrade.ts";

export interface Run extends RunSummary, Pick<RunResult, "clarification" | "error" | "folder"> {
  options: RunOptions;
  /** Names of the sources that a library caller supplied. */
  customSourceNames: string[];
  /** The run from which this one was derived, unless that run has been deleted. */
  parentRunId?: string;
  durationMs: number;
}

interface RunRow extends RunSummary {
  options: string;
  own_sources: string;
  parent_run_id: string | null;
  ms: number;
  clarification: string | null;
  error: string | null;
}

const SELECT_RUNS = `SELECT id, question, status, created_at AS createdAt, options, own_sources, parent_run_id, ms,
  clarification, error FROM runs`;
const MAX_LISTED_MATCHES = 5;

export const isRunFinished = ({ status }: RunSummary): boolean => status === "completed" || status === "no_evidence";

export const toRunSummary = ({ id, question, status, createdAt }: Run): RunSummary => ({
  id,
  question,
  status,
  createdAt,
});

export class RunRepository {
  private readonly db: Db;
  private readonly home: string;

  constructor(db: Db, home: string) {
    this.db = db;
    this.home = home;
  }

  getRunDirectory(id: string): string {
    return join(this.home, "runs", id);
  }

  /** Throws if a run with this `id` exists. */
  create(id: string, question: string, options: RunOptions, customSourceNames: string[], parentRunId?: string): Run {
    const createdAt = new Date().toISOString();
    this.db
      .prepare(
        "INSERT INTO runs (id, question, status, created_at, options, own_sources, parent_run_id) VALUES (?, ?, 'running', ?, ?, ?, ?)",
      )
      .run(id, question, createdAt, JSON.stringify(options), JSON.stringify(customSourceNames), parentRunId ?? null);
    return this.find(id);
  }

  /** Whether any process is executing the run. */
  isLocked(id: string): boolean {
    return isLocked(this.getRunDirectory(id));
  }

  private resolveStatus({ id, status }: RunSummary): RunStatus {
    return status === "running" && !this.isLocked(id) ? "interrupted" : status;
  }

  list(): RunSummary[] {
    return this.listDetails().map(toRunSummary);
  }

  /** Newest first. */
  listDetails(): Run[] {
    return this.db
      .prepare<[], RunRow>(`${SELECT_RUNS} ORDER BY rowid DESC`)
      .all()
      .map((row) => this.parseRow(row));
  }

  getById(id: string): Run | undefined {
    const row = this.db.prepare<[string], RunRow>(`${SELECT_RUNS} WHERE id = ?`).get(id);
    return row && this.parseRow(row);
  }

  /** An exact ID takes precedence over longer IDs. A run that `isVisible` rejects is treated as nonexistent. */
  find(prefix: string, isVisible: (run: Run) => boolean = () => true): Run {
    const normalizedPrefix = prefix.trim().toLowerCase();
    const [run, ...otherMatches] = this.db
      .prepare<[string, string], RunRow>(`${SELECT_RUNS} WHERE id >= ? AND id < ? ORDER BY id`)
      .all(normalizedPrefix, normalizedPrefix && `${normalizedPrefix}\uffff`)
      .map((row) => this.parseRow(row))
      .filter(isVisible)
      .slice(0, MAX_LISTED_MATCHES);
    if (!run)
      throw new DossierError(
        "usage",
        `No run has the ID "${toSingleLine(prefix)}".`,
        "`dossier list` shows the saved runs.",
      );
    if (run.id !== normalizedPrefix && otherMatches.length > 0) {
      const ids = [run, ...otherMatches].map(({ id }) => id).join(", ");
      throw new DossierError("usage", `The ID "${normalizedPrefix}" is ambiguous: it fits ${ids}.`, "Type more of it.");
    }
    return run;
  }

  private parseRow(row: RunRow): Run {
    return {
      id: row.id,
      question: row.question,
      status: this.resolveStatus(row),
      createdAt: row.createdAt,
      options: JSON.parse(row.options),
      customSourceNames: JSON.parse(row.own_sources),
      parentRunId: row.parent_run_id ?? undefined,
      durationMs: row.ms,
      clarification: row.clarification ? JSON.parse(row.clarification) : undefined,
      error: row.error ? JSON.parse(row.error) : undefined,
      folder: this.getRunDirectory(row.id),
    };
  }

  setStatus(id: string, status: RunStatus, { clarification, error }: Pick<Run, "clarification" | "error"> = {}): void {
    this.db
      .prepare("UPDATE runs SET status = ?, clarification = ?, error = ? WHERE id = ?")
      .run(status, JSON.stringify(clarification) ?? null, JSON.stringify(error) ?? null, id);
  }

  setQuestion(id: string, question: string): void {
    this.db.prepare("UPDATE runs SET question = ? WHERE id = ?").run(question, id);
  }

  setOptions(id: string, options: RunOptions): void {
    this.db.prepare("UPDATE runs SET options = ? WHERE id = ?").run(JSON.stringify(options), id);
  }

  addDuration(id: string, durationMs: number): void {
    this.db.prepare("UPDATE runs SET ms = ms + ? WHERE id = ?").run(Math.round(durationMs), id);
  }

  savePlan(id: string, plan: PlanSection[]): void {
    this.db.prepare("UPDATE runs SET plan = ? WHERE id = ?").run(JSON.stringify(plan), id);
  }

  /** The headings and queries with which the run finished; undefined for an unfinished or format 1 run. */
  getPlan(id: string): PlanSection[] | undefined {
    const json = this.db.prepare<[string], string | null>("SELECT plan FROM runs WHERE id = ?").pluck().get(id);
    return json ? JSON.parse(json) : undefined;
  }

  saveReport(id: string, report: Report): void {
    this.db
      .prepare("INSERT OR REPLACE INTO reports (run_id, report, format_version) VALUES (?, ?, ?)")
      .run(id, JSON.stringify(assignClaimIds(report)), REPORT_FORMAT.currentVersion);
  }

  getReport(id: string): Report | undefined {
    const row = this.db
      .prepare<[string], { report: string; format_version: number }>(
        "SELECT report, format_version FROM reports WHERE run_id = ?",
      )
      .get(id);
    return row && REPORT_FORMAT.upgrade(JSON.parse(row.report), row.format_version);
  }

  /** Whether the run's report or one of its saved sections cites a page whose URL is in `urls`. */
  citesAnyUrl(id: string, urls: string[]): boolean {
    const sql = `SELECT 1 FROM (SELECT report AS body FROM reports WHERE run_id = @id
      UNION ALL SELECT section FROM sections WHERE run_id = @id), json_tree(body) AS node
      WHERE node.key = 'url' AND node.atom IN (SELECT value FROM json_each(@urls))`;
    return this.db.prepare(sql).get({ id, urls: JSON.stringify(urls) }) !== undefined;
  }

  addNote(id: string, note: string): void {
    this.db.prepare("INSERT INTO steering VALUES (?, ?)").run(id, note);
  }

  listNotes(id: string): string[] {
    return this.db
      .prepare<[string], string>("SELECT note FROM steering WHERE run_id = ? ORDER BY rowid")
      .pluck()
      .all(id);
  }

  requestWriteNow(id: string): void {
    this.db.prepare("UPDATE runs SET write_now = 1 WHERE id = ?").run(id);
  }

  isImmediateReportRequested(id: string): boolean {
    return this.db.prepare("SELECT write_now FROM runs WHERE id = ?").pluck().get(id) === 1;
  }
}
