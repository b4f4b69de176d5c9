import { DossierError, type ForgetResult, forget, frontEnd } from "../../../graph/index.ts";
import type { Invocation } from "../../shared/invocation.ts";
import { printJson, writeStderr } from "../../shared/stdio.ts";
import { askConfirmation, isInteractive } from "../prompt.ts";

const formatEntries = ({ files, runs }: ForgetResult): string[] => [
  ...files.map((file) => `  file ${frontEnd.toSingleLine(file)}`),
  ...runs.map(
    ({ id, question }) =>
      `  run ${frontEnd.shortenRunId(id)}  ${frontEnd.truncateText(frontEnd.toSingleLine(question), 100)}`,
  ),
];

export async function runForgetCommand({ subject = "", flags, env }: Invocation): Promise<number> {
  if (!flags.yes) {
    const entries = formatEntries(await forget(subject, { env, dryRun: true }));
    if (entries.length > 0) {
      writeStderr("This removes from the store, and leaves your own files unchanged:", ...entries);
      if (!isInteractive(flags)) throw new DossierError("usage", "Nothing was removed.", "Add --yes to confirm.");
      if (!(await askConfirmation("Remove them?"))) {
        writeStderr("Nothing was removed.");
        return 0;
      }
    }
  }
  const result = await forget(subject, { env });
  const entries = formatEntries(result);
  if (flags.json) printJson(result);
  else if (entries.length === 0) writeStderr(`The store holds nothing from ${frontEnd.toSingleLine(subject)}.`);
  else writeStderr("Removed from the store:", ...entries);
  return 0;
}
