import { DossierError, frontEnd } from "../../../graph/index.ts";
import type { Invocation } from "../../shared/invocation.ts";
import { writeStderr } from "../../shared/stdio.ts";

export async function runLangfuseCommand({ subject, env }: Invocation): Promise<number> {
  if (subject !== "up" && subject !== "down")
    throw new DossierError("usage", "Give `dossier langfuse up` or `dossier langfuse down`.");
  const { url, user, secretsFile } = await frontEnd.controlLocalLangfuse(env, subject);
  if (subject === "down") writeStderr("Langfuse is stopped and tracing is off. Its traces are kept.");
  else
    writeStderr(
      `Langfuse is at ${url}, and runs are now traced to it.`,
      `Sign in as ${user}, with DOSSIER_LANGFUSE_USER_PASSWORD from ${secretsFile}`,
    );
  return 0;
}
