import { resolve } from "node:path";
import envPaths from "env-paths";
import { DossierError } from "../errors.ts";
import { parseServerUrl } from "./options.ts";

export type Environment = Record<string, string | undefined>;

export const getSetting = (env: Environment, name: string): string | undefined => env[name]?.trim() || undefined;

export const isSettingEnabled = (env: Environment, name: string): boolean =>
  /^(1|true|yes|on)$/i.test(getSetting(env, name) ?? "");

export function getUrlSetting(env: Environment, name: string): string | undefined {
  const value = getSetting(env, name);
  return value && parseServerUrl(name, value);
}

export function getKeySetting(env: Environment, name: string): string | undefined {
  const value = getSetting(env, name);
  if (value === undefined || /^[\x21-\x7e]+$/.test(value)) return value;
  throw new DossierError("config", `${name} holds a space or a character that no key has.`, "Paste the key again.");
}

export const getDataDirectory = (env: Environment): string =>
  resolve(getSetting(env, "DOSSIER_HOME") ?? envPaths("dossier", { suffix: "" }).data);
