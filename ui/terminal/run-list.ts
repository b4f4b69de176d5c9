import { frontEnd, type RunStatus, type RunSummary } from "../../graph/index.ts";
import { formatAge, isUnfinished } from "../shared/format.ts";
import { theme } from "./theme.ts";

export const STATUS_LABELS: Record<RunStatus, string> = {
  completed: "done",
  paused: "paused",
  failed: "failed",
  interrupted: "stopped",
  running: "running",
  no_evidence: "nothing",
};

export function formatRunRow(run: RunSummary, columns: number): string {
  const status = (isUnfinished(run) ? theme.warning : theme.dim)(STATUS_LABELS[run.status].padEnd(7));
  const details =
    columns < 80 ? "" : theme.dim(` ${frontEnd.shortenRunId(run.id)} ${formatAge(run.createdAt).padEnd(10)}`);
  return `${status}${details} ${frontEnd.toSingleLine(run.question.slice(0, 200))}`;
}

export const sortUnfinishedFirst = (runs: RunSummary[]): RunSummary[] => [
  ...runs.filter(isUnfinished),
  ...runs.filter((run) => !isUnfinished(run)),
];
