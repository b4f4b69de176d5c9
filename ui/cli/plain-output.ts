import { frontEnd, type RunEvent, type RunResult } from "../../graph/index.ts";
import { describeEvent, formatDuration, formatPlan } from "../shared/format.ts";
import type { Flags } from "../shared/invocation.ts";
import { writeStderr } from "../shared/stdio.ts";

export function createProgressPrinter({ events, quiet }: Flags, warnings: string[]): (event: RunEvent) => void {
  // Documents may be indexed while the models download.
  const lastDecileByUnit = new Map<string, number>();
  const pendingWarnings = warnings.map((warning) => `Note: ${warning}`);
  return (event) => {
    // Draft text is unverified, and plain output may be saved.
    if (event.type === "draft") return;
    if (event.type === "transfer") {
      const decile = Math.floor((10 * event.done) / (event.total || 1));
      if (decile === lastDecileByUnit.get(event.unit)) return;
      lastDecileByUnit.set(event.unit, decile);
    }
    if (events) process.stdout.write(`${JSON.stringify(event)}\n`);
    if (!quiet || event.type === "notice") writeStderr(...describeEvent(event));
    writeStderr(...pendingWarnings.splice(0));
  };
}

export const quoteShellArgument = (argument: string): string =>
  /^[\w./:\\-]+$/.test(argument)
    ? argument
    : process.platform === "win32"
      ? `"${argument}"`
      : `'${argument.replaceAll("'", "'\\''")}'`;

export const formatResumeCommand = (id: string, outputPath?: string): string =>
  `dossier resume ${frontEnd.shortenRunId(id)}${outputPath ? ` -o ${quoteShellArgument(outputPath)}` : ""}`;

/** Describes a run that has no report. If it is resumable, the last line has the resume command. */
export function formatUnfinishedRun(
  { id, status, clarification, error, gaps }: RunResult,
  outputPath?: string,
): string[] {
  const resumeCommand = formatResumeCommand(id, outputPath);
  if (clarification?.plan) {
    const planLines = formatPlan(clarification.plan).map((line, index) => `  ${index + 1}. ${line}`);
    return [
      clarification.question,
      ...planLines,
      'Approve it, or answer with a change or with your own "heading | query" lines:',
      `  ${resumeCommand} --answer yes`,
    ];
  }
  if (clarification) {
    const optionLines = clarification.options.map((option, index) => `  ${index + 1}. ${option}`);
    return [
      clarification.question,
      ...optionLines,
      'Answer with a number or in your own words, or skip with "":',
      `  ${resumeCommand} --answer "${optionLines.length > 0 ? 1 : "..."}"`,
    ];
  }
  if (status === "no_evidence")
    return ["Nothing was found that answers the question, so no report was written.", ...gaps.map((gap) => `  ${gap}`)];
  if (status === "running") return [`Run ${frontEnd.shortenRunId(id)} is still running.`];
  return [error?.message ?? "Interrupted.", `The work so far is saved. Continue with: ${resumeCommand}`];
}

export const formatRunSummary = ({ folder, usage }: RunResult): string =>
  `Saved in ${folder} (${formatDuration(usage.seconds)}, ${usage.modelCalls} model calls, ${usage.searches} searches)`;
