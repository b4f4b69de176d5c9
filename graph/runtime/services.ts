import { resolveRequest } from "../../agents/shared/request.ts";
import { type Environment, getSetting, getUrlSetting } from "../../src/config/environment.ts";
import { type ProviderName, parseInteger, parseProviderNames, type RunOptions } from "../../src/config/options.ts";
import { DEFAULT_PROVIDER } from "../../src/config/search-providers.ts";
import type { Extractor } from "../../src/documents/extractor.ts";
import type { EmitEvent } from "../../src/events.ts";
import { requireTools } from "../../src/model/connect-engine.ts";
import type { Setup } from "../../src/model/embedded/setup.ts";
import type { ServerKind } from "../../src/model/servers.ts";
import type { Engine } from "../../src/model/types.ts";
import { createProviderLoader } from "../../src/search/registry.ts";
import { readSearchTimeoutMs } from "../../src/search/timeout.ts";
import type { SearchProvider } from "../../src/search/types.ts";
import { isLoopbackUrl } from "../../src/text/url.ts";
import { getLangfuseSettings, getLangSmithSettings } from "../../src/tracing/settings.ts";
import type { QueryScope } from "../../src/types.ts";
import type { ResearchOptions } from "../api.ts";
import type { EvidenceModels } from "./evidence-models.ts";
import type { Runtime } from "./runtime.ts";

/** The dependencies of one run. The Runtime owns and closes the engines and the extractor. */
export interface Services extends EvidenceModels {
  env: Environment;
  emit: EmitEvent;
  signal: AbortSignal;
  engine: Engine;
  agentEngine: Engine;
  /** Shared with concurrent runs. */
  extractor: Extractor;
  stallTimeoutMs: number;
  parallel: number;
  providers: SearchProvider[];
  hasCustomSources: boolean;
  queryScope: QueryScope;
  /** Set only when the user chose no provider. */
  loadFallbackProvider?: () => Promise<SearchProvider>;
}

export const getStallTimeoutMs = (env: Environment): number =>
  (parseInteger("DOSSIER_STALL_SECONDS", getSetting(env, "DOSSIER_STALL_SECONDS"), 1, 3600) ?? 60) * 1000;

/** Returns the selected providers, or undefined for the default. With documents or custom sources the default is []. */
export function getSelectedProviders(
  { search, docs }: RunOptions,
  env: Environment,
  hasCustomSources: boolean,
): ProviderName[] | undefined {
  const configuredProviders = getSetting(env, "DOSSIER_SEARCH");
  return (
    parseProviderNames("--search", search) ??
    (docs || hasCustomSources
      ? []
      : parseProviderNames("DOSSIER_SEARCH", configuredProviders ? [configuredProviders] : undefined))
  );
}

/** Built-in providers are public. A custom source is private unless it declares `visibility: "public"`. */
export function computeQueryScope(options: RunOptions, env: Environment, sources: SearchProvider[] = []): QueryScope {
  const hasBuiltInProvider = getSelectedProviders(options, env, sources.length > 0)?.length !== 0;
  if (hasBuiltInProvider || sources.some(({ visibility }) => visibility === "public")) return "public";
  return sources.length > 0 ? "sources" : "documents";
}

const MAX_AUTOMATIC_PARALLEL = 4;
const GENERIC_SERVER: ServerKind = "OpenAI-compatible server";

/** A local server's slots share its cores and one context, so by default only a remote server gets parallel calls. */
function resolveConcurrency({ parallel, baseUrl }: RunOptions, env: Environment, engine: Engine): number {
  const serverUrl = baseUrl ?? getUrlSetting(env, "DOSSIER_BASE_URL");
  const isLocal = !serverUrl || isLoopbackUrl(serverUrl);
  const slotCount = engine.parallelSlots ?? (engine.server === GENERIC_SERVER ? MAX_AUTOMATIC_PARALLEL : 1);
  return parallel ?? (isLocal && engine.server ? 1 : Math.min(slotCount, MAX_AUTOMATIC_PARALLEL));
}

/** Validates every setting and connects the engines, before the run starts. */
export async function openServices(
  runtime: Runtime,
  question: string,
  options: RunOptions,
  callOptions: Pick<ResearchOptions, "model" | "sources" | "confirmDownload">,
  setup: Setup,
): Promise<Services> {
  const { env, signal } = setup;
  const { sources = [] } = callOptions;
  const selectedProviders = getSelectedProviders(options, env, sources.length > 0);
  const { language } = await resolveRequest(question, options);
  const loaders = (selectedProviders ?? [DEFAULT_PROVIDER]).map((name) => createProviderLoader(name, env, language));
  const stallTimeoutMs = getStallTimeoutMs(env);
  readSearchTimeoutMs(env);
  getLangfuseSettings(env);
  getLangSmithSettings(env);
  const providersPromise = Promise.all(loaders.map((loadProvider) => loadProvider()));
  const connectModel = (model: string | undefined): Promise<Engine> =>
    runtime.connectEngine({ ...options, model }, setup);
  const engine = typeof callOptions.model === "object" ? callOptions.model : await connectModel(options.model);
  const agentEngine = options.agent && options.agentModel ? await connectModel(options.agentModel) : engine;
  if (options.agent) await requireTools(agentEngine, signal);
  const usesKeylessDefault = !selectedProviders && !getSetting(env, "TAVILY_API_KEY");
  const queryScope = computeQueryScope(options, env, sources);
  // A run that uses no public source makes no request without consent.
  const confirmDownload = queryScope === "public" ? (): boolean => true : callOptions.confirmDownload;
  return {
    ...setup,
    engine,
    agentEngine,
    extractor: await runtime.loadExtractor(),
    ...(await runtime.loadEvidenceModels(language, { ...setup, confirmDownload })),
    stallTimeoutMs,
    parallel: resolveConcurrency(options, env, engine),
    providers: [...(await providersPromise), ...sources],
    hasCustomSources: sources.length > 0,
    queryScope,
    loadFallbackProvider: usesKeylessDefault ? createProviderLoader("duckduckgo", env) : undefined,
  };
}
