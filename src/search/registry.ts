import { type Environment, getKeySetting, getUrlSetting } from "../config/environment.ts";
import { readProxySettings } from "../config/proxy.ts";
import { type ProviderName, SEARCH_PROVIDERS } from "../config/search-providers.ts";
import { DossierError } from "../errors.ts";
import type { ProviderFactory } from "./provider-factory.ts";
import type { SearchProvider } from "./types.ts";

/** `name` may also be that of a custom source, which has no descriptor. */
export const getUrlVariableName = (name: string): string =>
  SEARCH_PROVIDERS[name as ProviderName]?.url ?? `${name.toUpperCase()}_BASE_URL`;

/** Validates the provider's settings immediately. The returned function imports its module. */
export function createProviderLoader(
  name: ProviderName,
  env: Environment,
  language = "en",
): () => Promise<SearchProvider> {
  const descriptor = SEARCH_PROVIDERS[name];
  const settings = {
    url: getUrlSetting(env, descriptor.url),
    key: descriptor.key && getKeySetting(env, descriptor.key),
  };
  const proxySettings = readProxySettings(env);
  const missingSetting = descriptor.required?.find((setting) => !settings[setting]);
  if (missingSetting) {
    const problem = `Searching with ${name} needs ${descriptor[missingSetting]}.`;
    throw new DossierError("config", problem, "Set it in the shell or in .env.");
  }
  return async () => {
    // esbuild expands the template to one chunk for each file in the directory.
    const { createProvider }: { createProvider: ProviderFactory } = await import(`./providers/${name}.ts`);
    const dispatcher = (await import("./http.ts")).createProxyDispatcher(proxySettings);
    const provider = createProvider({ dispatcher, baseUrl: settings.url, apiKey: settings.key, language, env });
    return { name, visibility: descriptor.visibility, ...provider };
  };
}
