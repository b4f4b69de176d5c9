import { DossierError, frontEnd } from "../../../graph/index.ts";
import type { Invocation } from "../../shared/invocation.ts";
import { writeStderr } from "../../shared/stdio.ts";
import { formatSettings } from "../approved-environment.ts";

export async function runTrustCommand({ flags: { deny } }: Invocation): Promise<number> {
  const { inspectEnvFile, saveTrustDecision } = await frontEnd.importEnvFiles();
  const file = inspectEnvFile(process.env, process.cwd());
  if (!file) throw new DossierError("usage", `There is no .env file in ${process.cwd()}.`);
  saveTrustDecision(process.env, file, deny ? "denied" : "approved");
  writeStderr(
    `${deny ? "Denied" : "Approved"} ${frontEnd.toSingleLine(file.path)} until its content changes.`,
    ...formatSettings(file.restricted),
  );
  return 0;
}
