import { DossierError, frontEnd, type RunEvent } from "../../../graph/index.ts";
import { formatMegabytes, formatTransfer } from "../../shared/format.ts";
import { createInterruptSignal } from "../../shared/interrupt-signal.ts";
import type { Flags, Invocation } from "../../shared/invocation.ts";
import { writeStderr } from "../../shared/stdio.ts";
import { createProgressPrinter } from "../plain-output.ts";
import { askConfirmation, isInteractive } from "../prompt.ts";

async function confirmPlan(
  { models, directory, host, missingByteCount }: frontEnd.ModelSetupPlan,
  flags: Flags,
): Promise<boolean> {
  writeStderr(
    `Models in ${directory}:`,
    ...models.map(
      ({ repository, license, byteCount, isInstalled }) =>
        `  ${repository} (${license}, ${formatMegabytes(byteCount)}${isInstalled ? ", installed" : ""})`,
    ),
  );
  if (missingByteCount === 0) return true;
  const download = `${formatMegabytes(missingByteCount)} from ${host}`;
  if (flags.yes) writeStderr(`Downloading ${download}.`);
  else if (!isInteractive(flags))
    throw new DossierError("usage", "Nothing was downloaded.", `Add --yes to download ${download}.`);
  return flags.yes ?? askConfirmation(`Download ${download}?`);
}

/** Redraws one line of the terminal. The cursor stays on the next line, where an error may be printed. */
function createProgressBar(): (event: RunEvent) => void {
  let isDrawn = false;
  return (event) => {
    if (event.type !== "transfer") return;
    if (isDrawn) process.stdout.moveCursor(0, -1);
    process.stdout.write(`\r${formatTransfer(event, 14).slice(0, (process.stdout.columns || 80) - 1)}\n`);
    isDrawn = true;
  };
}

export async function runSetupCommand({ flags, env, warnings }: Invocation): Promise<number> {
  writeStderr(...warnings);
  const isInstalled = await frontEnd.setUpModels({
    env,
    multilingual: flags.multilingual,
    signal: createInterruptSignal(),
    onEvent: isInteractive(flags) ? createProgressBar() : createProgressPrinter(flags, []),
    confirmPlan: (plan) => confirmPlan(plan, flags),
  });
  writeStderr(isInstalled ? "The models are installed, and each scored a test pair." : "Nothing was downloaded.");
  return 0;
}
