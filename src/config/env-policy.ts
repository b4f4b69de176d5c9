import { isLoopbackUrl } from "../text/url.ts";
import { type Environment, isSettingEnabled } from "./environment.ts";
import { parseServerUrl } from "./options.ts";
import { SEARCH_PROVIDERS } from "./search-providers.ts";

const providerKeysByUrl = Object.values(SEARCH_PROVIDERS).map(({ url, key }) => [url, key ? [key] : []]);

/** For each URL variable of a model or search service, the variables with the keys that are sent to that URL. */
const SERVICE_KEYS_BY_URL: Record<string, string[]> = {
  DOSSIER_BASE_URL: ["DOSSIER_API_KEY"],
  ...Object.fromEntries(providerKeysByUrl),
  HF_ENDPOINT: ["HF_TOKEN"],
};
const SERVICE_KEYS = Object.values(SERVICE_KEYS_BY_URL).flat();

/** Adds the tracing services, whose keys require approval. */
export const KEYS_BY_URL: Record<string, string[]> = {
  ...SERVICE_KEYS_BY_URL,
  LANGFUSE_BASE_URL: ["LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"],
  LANGSMITH_ENDPOINT: ["LANGSMITH_API_KEY"],
};

const PROXY_URL = /^(HTTPS?_PROXY|https?_proxy)$/;
const PROXY_EXCLUSIONS = /^(NO_PROXY|no_proxy)$/;
const LANGFUSE_SETTING = /^LANGFUSE_(PUBLIC_KEY|SECRET_KEY|BASE_URL)$/;
const LANGSMITH_SETTING = /^LANGSMITH_(API_KEY|ENDPOINT|PROJECT)$/;
const UNCONDITIONAL_SETTINGS = [/^DOSSIER_\w+$/, PROXY_URL, LANGFUSE_SETTING];

/** Whether Dossier reads the variable `name`, given `env`. No other variable is loaded from `.env`, approved or not. */
export function isDossierSetting(name: string, env: Environment): boolean {
  if (LANGSMITH_SETTING.test(name)) return isSettingEnabled(env, "DOSSIER_LANGSMITH");
  if (PROXY_EXCLUSIONS.test(name)) return Object.keys(env).some((otherName) => PROXY_URL.test(otherName));
  if (Object.hasOwn(SERVICE_KEYS_BY_URL, name) || SERVICE_KEYS.includes(name)) return true;
  return UNCONDITIONAL_SETTINGS.some((pattern) => pattern.test(name));
}

function isLoopbackServerUrl(value: string): boolean {
  try {
    return isLoopbackUrl(parseServerUrl("DOSSIER_BASE_URL", value));
  } catch {
    return false;
  }
}

/** The allow-list for an unapproved `.env`. A setting that is not listed here requires approval. */
export function isAllowedWithoutApproval(name: string, value: string): boolean {
  switch (name) {
    case "DOSSIER_CONTEXT":
    case "DOSSIER_CONTACT":
    case "DOSSIER_STALL_SECONDS":
    case "DOSSIER_SEARCH_TIMEOUT_SECONDS":
      return true;
    case "DOSSIER_BASE_URL":
      return isLoopbackServerUrl(value);
    case "DOSSIER_MODEL":
      // A local Ollama forwards the prompts for these names to its cloud service.
      return !/[:-]cloud\b/i.test(value);
    case "DOSSIER_SEARCH":
      // The default sends each query to one provider.
      return !value.includes(",");
    default:
      return SERVICE_KEYS.includes(name);
  }
}

/** Whether omitting the setting only disables a feature. Omitting any other one changes where data is stored or sent. */
export function isSafeToOmit(name: string, shell: Environment): boolean {
  if (LANGSMITH_SETTING.test(name)) return !isSettingEnabled(shell, "DOSSIER_LANGSMITH");
  return LANGFUSE_SETTING.test(name) || /^DOSSIER_(LANGSMITH|TRACE_REMOTE|ALLOW_PRIVATE_PAGES)$/.test(name);
}
