import { type Diagnosis, doctor, frontEnd } from "../../../graph/index.ts";
import { createInterruptSignal } from "../../shared/interrupt-signal.ts";
import type { Invocation } from "../../shared/invocation.ts";
import { printJson, writeStderr } from "../../shared/stdio.ts";
import { createProgressPrinter } from "../plain-output.ts";

const STATE_LABELS: Record<Diagnosis["state"], string> = { ok: "ok  ", warning: "note", failed: "FAIL" };

export async function runDoctorCommand({ flags, env, warnings }: Invocation): Promise<number> {
  const diagnoses: Diagnosis[] = [];
  writeStderr(...warnings);
  for await (const diagnosis of doctor({
    ...flags,
    env,
    signal: createInterruptSignal(),
    onEvent: createProgressPrinter(flags, []),
  })) {
    diagnoses.push(diagnosis);
    if (!flags.json)
      process.stdout.write(
        `${STATE_LABELS[diagnosis.state]}  ${diagnosis.name.padEnd(13)}  ${frontEnd.toSingleLine(diagnosis.detail)}\n`,
      );
  }
  if (flags.json) printJson(diagnoses);
  return diagnoses.some(({ state }) => state === "failed") ? 1 : 0;
}
