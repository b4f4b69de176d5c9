import { type Environment, getKeySetting, getUrlSetting, isSettingEnabled } from "../config/environment.ts";
import { DossierError } from "../errors.ts";
import { isLoopbackUrl } from "../text/url.ts";

export interface LangfuseSettings {
  baseUrl: string;
  publicKey: string;
  secretKey: string;
}

export interface LangSmithSettings {
  apiKey: string;
  apiUrl: string;
  project: string;
}

export const LOCAL_LANGFUSE_URL = "http://localhost:3000";

/** `disabledReason` is set if keys are configured but tracing is disabled. */
export function getLangfuseSettings(env: Environment): { settings?: LangfuseSettings; disabledReason?: string } {
  const [publicKey, secretKey] = [getKeySetting(env, "LANGFUSE_PUBLIC_KEY"), getKeySetting(env, "LANGFUSE_SECRET_KEY")];
  if (!publicKey && !secretKey) return {};
  if (!publicKey || !secretKey)
    return { disabledReason: "Tracing is off: it needs both LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY." };
  const baseUrl = getUrlSetting(env, "LANGFUSE_BASE_URL") ?? getUrlSetting(env, "LANGFUSE_HOST") ?? LOCAL_LANGFUSE_URL;
  if (isLoopbackUrl(baseUrl) || isSettingEnabled(env, "DOSSIER_TRACE_REMOTE"))
    return { settings: { baseUrl, publicKey, secretKey } };
  return {
    disabledReason: `Tracing is off: ${baseUrl} is not on this machine. Set DOSSIER_TRACE_REMOTE=1 to send prompts there.`,
  };
}

export function getLangSmithSettings(env: Environment): LangSmithSettings | undefined {
  if (!isSettingEnabled(env, "DOSSIER_LANGSMITH")) return undefined;
  const apiKey = getKeySetting(env, "LANGSMITH_API_KEY");
  if (!apiKey)
    throw new DossierError("config", "DOSSIER_LANGSMITH is on, but there is no key.", "Set LANGSMITH_API_KEY.");
  const apiUrl = getUrlSetting(env, "LANGSMITH_ENDPOINT") ?? "https://api.smith.langchain.com";
  return { apiKey, apiUrl, project: env.LANGSMITH_PROJECT || "dossier" };
}
