import { deleteRun, exportRun, frontEnd, list, type Step, show, steps } from "../../../graph/index.ts";
import { formatAge } from "../../shared/format.ts";
import type { Invocation } from "../../shared/invocation.ts";
import { printJson, writeStderr, writeStdoutLines } from "../../shared/stdio.ts";
import { inferFormat, rejectSourceOverwrite, requireWritable, writeOutput } from "../output-file.ts";
import { formatUnfinishedRun } from "../plain-output.ts";

const truncateLine = (text: string, maxChars: number): string =>
  frontEnd.truncateText(frontEnd.toSingleLine(text), maxChars);

export async function runListCommand({ flags, env }: Invocation): Promise<number> {
  const runs = await list({ env });
  if (flags.json) printJson(runs);
  else if (runs.length === 0) writeStderr('No runs yet. Start one with: dossier "your question"');
  else
    writeStdoutLines(
      runs.map(
        ({ id, status, createdAt, question }) =>
          `${frontEnd.shortenRunId(id)}  ${status.padEnd(11)}  ${formatAge(createdAt).padEnd(10)}  ${truncateLine(question, 100)}`,
      ),
    );
  return 0;
}

const BAR_WIDTH = 20;
const MAX_IDLE_MS = 1000;

/** Idle time between steps, such as a pause for an answer, is capped at `MAX_IDLE_MS`. */
function formatTimeline(runSteps: Step[]): string[] {
  let [idleMs, busyUntil] = [0, runSteps[0]?.startedAt ?? 0];
  const positionedSteps = runSteps.map((step) => {
    idleMs += Math.max(0, step.startedAt - busyUntil - MAX_IDLE_MS);
    busyUntil = Math.max(busyUntil, step.startedAt + step.ms);
    return { ...step, offsetMs: step.startedAt - (runSteps[0]?.startedAt ?? 0) - idleMs };
  });
  const totalMs = Math.max(1, ...positionedSteps.map(({ offsetMs, ms }) => offsetMs + ms));
  const rows = positionedSteps.map(({ kind, label, offsetMs, ms, promptTokens, cachedTokens, outputTokens }) => {
    const bar =
      " ".repeat(Math.min(BAR_WIDTH - 1, Math.floor((BAR_WIDTH * offsetMs) / totalMs))) +
      "█".repeat(Math.max(1, Math.round((BAR_WIDTH * ms) / totalMs)));
    const tokenColumns = [promptTokens, cachedTokens, outputTokens].map((tokenCount) =>
      (kind === "model" ? String(tokenCount) : "").padStart(7),
    );
    return `${bar.slice(0, BAR_WIDTH).padEnd(BAR_WIDTH)}${(ms / 1000).toFixed(1).padStart(7)} s${tokenColumns.join("")}  ${kind === "model" ? "" : `${kind}: `}${truncateLine(label, 110)}`;
  });
  return [`${"".padEnd(BAR_WIDTH)}     time prompt cached output  step`, ...rows];
}

export async function runShowCommand({ subject = "", flags, env }: Invocation): Promise<number> {
  if (flags.steps) {
    const runSteps = await steps(subject, { env });
    if (flags.json) printJson(runSteps);
    else writeStdoutLines(formatTimeline(runSteps));
    return 0;
  }
  const result = await show(subject, { env });
  if (flags.json) printJson(result);
  else if (result.status !== "completed")
    writeStdoutLines([
      `${frontEnd.shortenRunId(result.id)} (${result.status}): ${truncateLine(result.question, 200)}`,
      ...formatUnfinishedRun(result),
    ]);
  else if (flags.plain || !process.stdout.isTTY) process.stdout.write(result.markdown);
  else
    process.stdout.write(
      `${(await import("../../terminal/render-markdown.ts")).renderMarkdown(result.markdown, process.stdout.columns)}\n`,
    );
  return 0;
}

export async function runExportCommand({ subject = "", flags: { format, output }, env }: Invocation): Promise<number> {
  requireWritable(output);
  await rejectSourceOverwrite(output, { runIds: [subject], env });
  const text = await exportRun(subject, format ?? inferFormat(output), { env });
  if (output) writeOutput(output, text);
  else process.stdout.write(text);
  return 0;
}

export async function runDeleteCommand({ subject = "", flags, env }: Invocation): Promise<number> {
  const id = await deleteRun(subject, { env });
  if (flags.json) printJson({ id, deleted: true });
  else writeStderr(`Deleted ${frontEnd.shortenRunId(id)}`);
  return 0;
}
