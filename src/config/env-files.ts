import { hash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { DossierError, getErrorMessage } from "../errors.ts";
import { decodeText } from "../text/decode.ts";
import { isAllowedWithoutApproval, isDossierSetting, isSafeToOmit, KEYS_BY_URL } from "./env-policy.ts";
import { type EnvFileVersion, readTrustDecision, type TrustDecision } from "./env-trust.ts";
import { type Environment, getDataDirectory, getSetting } from "./environment.ts";

export { saveTrustDecision } from "./env-trust.ts";

export interface EnvFile extends EnvFileVersion {
  /** Settings that apply without approval. */
  allowed: Record<string, string>;
  /** Settings that apply only when `decision` is "approved". */
  restricted: Record<string, string>;
  decision?: TrustDecision;
}

export const getLangfuseEnvPath = (home: string): string => join(home, "langfuse.env");

function normalizeEnvironment(env: Environment): Environment {
  const aliasedEnv = { ...env, LANGFUSE_BASE_URL: getSetting(env, "LANGFUSE_BASE_URL") ?? env.LANGFUSE_HOST };
  return Object.fromEntries(Object.entries(aliasedEnv).filter(([, value]) => value?.trim()));
}

function readEnvText(path: string): string | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? decodeText(readFileSync(path)) : undefined;
  } catch (error) {
    throw new DossierError("config", `${path} cannot be read: ${getErrorMessage(error)}.`, "", { cause: error });
  }
}

export const readEnvFile = (path: string): Environment => normalizeEnvironment(parseEnv(readEnvText(path) ?? ""));

/** Parses the `.env` in `directory`, if there is one, and keeps only the variables that Dossier reads. */
export function inspectEnvFile(shell: Environment, directory: string): EnvFile | undefined {
  const path = join(realpathSync(directory), ".env");
  const text = readEnvText(path);
  if (text === undefined) return undefined;
  const variables = normalizeEnvironment(parseEnv(text));
  const mergedEnv = { ...variables, ...normalizeEnvironment(shell) };
  // parseEnv skips a `NAME: value` line without an error.
  const malformedName = text.match(/(?<=^[ \t]*)\w+(?=:\s)/gm)?.find((name) => isDossierSetting(name, mergedEnv));
  if (malformedName)
    throw new DossierError("config", `${path} has "${malformedName}:".`, `Write it as ${malformedName}=VALUE.`);
  const file: EnvFile = { path, contentHash: hash("sha256", text), allowed: {}, restricted: {} };
  for (const [name, value = ""] of Object.entries(variables))
    if (isDossierSetting(name, mergedEnv))
      file[isAllowedWithoutApproval(name, value.trim()) ? "allowed" : "restricted"][name] = value;
  return { ...file, decision: readTrustDecision(shell, file) };
}

/** The restricted settings that would take effect: those in `settingNames` (default: all) that the shell does not set. */
function listRestrictedNames({ restricted }: EnvFile, shell: Environment, settingNames?: string[]): string[] {
  const shellEnv = normalizeEnvironment(shell);
  return Object.keys(restricted).filter((name) => !shellEnv[name] && (settingNames?.includes(name) ?? true));
}

export const listPendingNames = (file: EnvFile, shell: Environment, settingNames?: string[]): string[] =>
  file.decision ? [] : listRestrictedNames(file, shell, settingNames);

function selectFileSettings(
  file: EnvFile | undefined,
  shell: Environment,
  settingNames?: string[],
): { env: Environment; warnings: string[] } {
  if (!file) return { env: {}, warnings: [] };
  if (file.decision === "approved") return { env: { ...file.allowed, ...file.restricted }, warnings: [] };
  const nameList = listRestrictedNames(file, shell, settingNames).join(", ");
  if (listPendingNames(file, shell, settingNames).some((name) => !isSafeToOmit(name, shell)))
    throw new DossierError(
      "config",
      `${file.path} is not approved, and sets ${nameList}.`,
      "Review it, then run `dossier trust` in that directory to use these settings, or `dossier trust --deny` to ignore them.",
    );
  const env: Environment = { ...file.allowed };
  // Omit the keys of an ignored URL, so that they are not sent to the default URL instead.
  for (const urlVariable of listRestrictedNames(file, shell))
    for (const key of KEYS_BY_URL[urlVariable] ?? []) delete env[key];
  const warning = `Ignoring ${nameList} in ${file.path}, which is not approved. \`dossier trust\` approves it.`;
  return { env, warnings: nameList ? [warning] : [] };
}

/**
 * The shell overrides `.env`, but a key from the shell is never sent to a URL that only `.env` sets.
 * Throws if one of `settingNames` (default: all) awaits approval and omitting it would change where data goes.
 */
export function loadEnvironment(
  shell: Environment,
  directory: string,
  settingNames?: string[],
): { env: Environment; warnings: string[] } {
  const shellEnv = normalizeEnvironment(shell);
  const { env: fileEnv, warnings } = selectFileSettings(inspectEnvFile(shell, directory), shell, settingNames);
  if (fileEnv.DOSSIER_HOME) fileEnv.DOSSIER_HOME = fileEnv.DOSSIER_HOME.replace(/^~(?=$|[\\/])/, homedir());
  const env = { ...fileEnv, ...shellEnv };
  for (const [urlVariable, keys] of Object.entries(KEYS_BY_URL)) {
    if (!fileEnv[urlVariable] || shellEnv[urlVariable]) continue;
    for (const key of keys.filter((name) => shellEnv[name])) {
      env[key] = fileEnv[key];
      if (!env[key])
        warnings.push(`${key} from the shell is not sent to the ${urlVariable} in .env. Set both in one place.`);
    }
  }
  if (!env.LANGFUSE_PUBLIC_KEY && !env.LANGFUSE_SECRET_KEY) {
    const langfuseEnv = readEnvFile(getLangfuseEnvPath(getDataDirectory(env)));
    for (const name of ["LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY", "LANGFUSE_BASE_URL"])
      env[name] = langfuseEnv[name] ?? env[name];
  }
  return { env, warnings };
}
