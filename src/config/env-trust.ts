import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileAtomically } from "../atomic-write.ts";
import { type Environment, getDataDirectory } from "./environment.ts";

export type TrustDecision = "approved" | "denied";

export interface EnvFileVersion {
  /** The directory's real path plus `.env`, so a symlink to an approved file does not inherit its approval. */
  path: string;
  contentHash: string;
}

// The store is resolved from the shell alone: one that `.env` names could contain a forged approval.
const getRecordPath = (shell: Environment, { path }: EnvFileVersion): string =>
  join(getDataDirectory(shell), "trust", hash("sha256", path));

const formatRecord = ({ path, contentHash }: EnvFileVersion, decision: TrustDecision): string =>
  `${decision} ${contentHash} ${path}\n`;

export function readTrustDecision(shell: Environment, file: EnvFileVersion): TrustDecision | undefined {
  const recordPath = getRecordPath(shell, file);
  const record = existsSync(recordPath) ? readFileSync(recordPath, "utf8") : undefined;
  return (["approved", "denied"] as const).find((decision) => record === formatRecord(file, decision));
}

export function saveTrustDecision(shell: Environment, file: EnvFileVersion, decision: TrustDecision): void {
  const recordPath = getRecordPath(shell, file);
  mkdirSync(dirname(recordPath), { recursive: true, mode: 0o700 });
  writeFileAtomically(recordPath, formatRecord(file, decision), 0o600);
}
