import { text } from "node:stream/consumers";
import {
  type AskOptions,
  ask,
  DossierError,
  exportRun,
  frontEnd,
  list,
  type RunResult,
  research,
  resume,
  show,
} from "../../../graph/index.ts";
import { EXIT_CODES, getExitCode } from "../../shared/exit-codes.ts";
import { formatDownloadQuestion, isUnfinished } from "../../shared/format.ts";
import { createInterruptSignal } from "../../shared/interrupt-signal.ts";
import type { Flags, Invocation } from "../../shared/invocation.ts";
import { printJson, writeStderr } from "../../shared/stdio.ts";
import type { InitialCommand } from "../../terminal/open-terminal.tsx";
import { inferFormat, rejectSourceOverwrite, requireWritable, writeOutput } from "../output-file.ts";
import {
  createProgressPrinter,
  formatResumeCommand,
  formatRunSummary,
  formatUnfinishedRun,
  quoteShellArgument,
} from "../plain-output.ts";
import { askConfirmation, isInteractive } from "../prompt.ts";

function validateFlags(flags: Flags): void {
  frontEnd.validateOptions(flags);
  requireWritable(flags.output);
}

async function writeReportFile({ id, status }: RunResult, { flags: { output }, env }: Invocation): Promise<void> {
  if (!output || status !== "completed") return;
  // The terminal UI can select a run after the flags were checked.
  await rejectSourceOverwrite(output, { runIds: [id], env });
  writeOutput(output, await exportRun(id, inferFormat(output), { env }));
}

async function runTerminalUi(initialCommand: InitialCommand, invocation: Invocation): Promise<number> {
  const { flags, env, warnings } = invocation;
  const { openTerminal } = await import("../../terminal/open-terminal.tsx");
  let savedRunId: string | undefined;
  const { lastResult, errorCode } = await openTerminal(initialCommand, {
    researchOptions: { ...flags, env },
    warnings,
    // Only the first completed run is written to -o, so that a later report cannot overwrite it.
    onReport: async (result) => {
      savedRunId ??= result.id;
      if (savedRunId === result.id) await writeReportFile(result, invocation);
    },
  });
  if (lastResult && isUnfinished(lastResult))
    writeStderr(
      lastResult.status === "paused"
        ? `Paused. Continue with: ${formatResumeCommand(lastResult.id, flags.output)}`
        : formatUnfinishedRun(lastResult, flags.output).join("\n"),
    );
  if (errorCode) return getExitCode(errorCode);
  return lastResult ? EXIT_CODES[lastResult.status] : 0;
}

async function printRunResult(result: RunResult, invocation: Invocation): Promise<number> {
  const { json, events, output, quiet } = invocation.flags;
  if (json) printJson(result);
  else if (!events && !output) process.stdout.write(result.markdown);
  if (result.status !== "completed") writeStderr(...formatUnfinishedRun(result, output));
  else if (!quiet) writeStderr(formatRunSummary(result));
  await writeReportFile(result, invocation);
  return EXIT_CODES[result.status];
}

const createPlainModeOptions = ({ flags, env, warnings }: Invocation) => ({
  ...flags,
  env,
  signal: createInterruptSignal(),
  onEvent: createProgressPrinter(flags, warnings),
});

/** `dossier ask "question"` prints plain output, but in a terminal it can still ask for consent to a download. */
function createAskOptions(invocation: Invocation): AskOptions {
  const options = createPlainModeOptions(invocation);
  if (!isInteractive(invocation.flags)) return options;
  const promptController = new AbortController();
  return {
    ...options,
    signal: AbortSignal.any([options.signal, promptController.signal]),
    confirmDownload: async (byteCount) =>
      askConfirmation(formatDownloadQuestion(byteCount, await frontEnd.getModelHost(invocation.env))).catch(() => {
        // Ctrl+C at the prompt raises no SIGINT.
        promptController.abort();
        return false;
      }),
  };
}

const readQuestion = async ({ subject }: Invocation): Promise<string> =>
  subject ?? (process.stdin.isTTY ? "" : text(process.stdin));

export async function runResearchCommand(invocation: Invocation): Promise<number> {
  const { subject, flags, env } = invocation;
  validateFlags(flags);
  await rejectSourceOverwrite(flags.output, { docs: flags.docs, env });
  if (isInteractive(flags))
    return runTerminalUi(
      subject === undefined ? { kind: "home" } : { kind: "research", question: frontEnd.validateText(subject) },
      invocation,
    );
  const question = await readQuestion(invocation);
  return printRunResult(await research(question, createPlainModeOptions(invocation)), invocation);
}

export async function runResumeCommand(invocation: Invocation): Promise<number> {
  const { subject, flags, env } = invocation;
  validateFlags(flags);
  if (isInteractive(flags)) {
    if (subject !== undefined) await rejectSourceOverwrite(flags.output, { runIds: [subject], env });
    return runTerminalUi(
      subject === undefined
        ? { kind: "runPicker" }
        : { kind: "resume", runId: (await show(subject, { env })).id, answer: flags.answer },
      invocation,
    );
  }
  const id = subject ?? (await list({ env })).find(isUnfinished)?.id;
  if (id === undefined)
    throw new DossierError("usage", "No run is waiting to be resumed.", "`dossier list` shows the saved runs.");
  await rejectSourceOverwrite(flags.output, { runIds: [id], env });
  return printRunResult(await resume(id, createPlainModeOptions(invocation)), invocation);
}

export async function runAskCommand(invocation: Invocation): Promise<number> {
  const { subject, flags, env } = invocation;
  validateFlags(flags);
  if (flags.output && inferFormat(flags.output) === "html")
    throw new DossierError("usage", "An answer cannot be saved as HTML.", "Give -o a .md or .json file.");
  if (flags.output) {
    const runIds = flags.run ? [flags.run] : (await list({ env })).map(({ id }) => id);
    await rejectSourceOverwrite(flags.output, { docs: flags.docs, runIds, env });
  }
  if (subject === undefined && isInteractive(flags))
    return runTerminalUi({ kind: "followUp", runId: flags.run && (await show(flags.run, { env })).id }, invocation);
  const answer = await ask(await readQuestion(invocation), createAskOptions(invocation));
  if (flags.json) printJson(answer);
  else if (flags.events) process.stdout.write(`${JSON.stringify({ type: "completed", result: answer })}\n`);
  else if (!flags.output) process.stdout.write(answer.markdown);
  if (answer.status === "no_evidence")
    writeStderr(
      "The saved research does not answer this. To research it:",
      `  dossier ${quoteShellArgument(frontEnd.toSingleLine(answer.question))}`,
    );
  else if (flags.output)
    writeOutput(flags.output, inferFormat(flags.output) === "json" ? JSON.stringify(answer, null, 2) : answer.markdown);
  return EXIT_CODES[answer.status];
}
