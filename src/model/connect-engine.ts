import { getKeySetting, getSetting, getUrlSetting } from "../config/environment.ts";
import { parseInteger, type RunOptions } from "../config/options.ts";
import { DossierError } from "../errors.ts";
import { installEmbeddedModel, isEmbeddedModelInstalled, isModelFile, type Setup } from "./embedded/setup.ts";
import { findModel, type ModelQuery } from "./find-model.ts";
import { loadLmStudioModel } from "./lm-studio.ts";
import { readStream } from "./read-stream.ts";
import type { Engine, EngineRequest } from "./types.ts";

export type Connection = Pick<RunOptions, "model" | "baseUrl" | "context" | "embedded" | "agent" | "agentModel">;

const buildModelQuery = (options: Connection, { env }: Setup): ModelQuery => ({
  model: options.model ?? getSetting(env, "DOSSIER_MODEL"),
  baseUrl: options.baseUrl ?? getUrlSetting(env, "DOSSIER_BASE_URL"),
});

/** Returns DOSSIER_API_KEY unless `baseUrl` has a different origin than DOSSIER_BASE_URL. */
function resolveApiKey(baseUrl: string | undefined, { env }: Setup): string | undefined {
  const configuredUrl = getUrlSetting(env, "DOSSIER_BASE_URL") ?? baseUrl;
  const isSameOrigin = baseUrl && configuredUrl && new URL(configuredUrl).origin === new URL(baseUrl).origin;
  return isSameOrigin ? getKeySetting(env, "DOSSIER_API_KEY") : undefined;
}

export async function describeModel(options: Connection, setup: Setup): Promise<string | undefined> {
  const query = buildModelQuery(options, setup);
  const probe = { fetch, apiKey: resolveApiKey(query.baseUrl, setup) };
  const detectedModel = options.embedded
    ? undefined
    : await findModel(query, probe, () => {}, setup.signal).catch(() => undefined);
  if (detectedModel) return `${detectedModel.model.id} on ${detectedModel.server.kind}`;
  return options.embedded || (!query.baseUrl && isEmbeddedModelInstalled(setup.home, query.model))
    ? "embedded engine"
    : undefined;
}

/** Connects to a configured or running server, or else to the embedded engine if it is enabled or installed. */
export async function connectEngine(options: Connection, setup: Setup): Promise<Engine> {
  const { env, home, emit, signal } = setup;
  const { model, baseUrl } = buildModelQuery(options, setup);
  const contextTokens =
    options.context ?? parseInteger("DOSSIER_CONTEXT", getSetting(env, "DOSSIER_CONTEXT"), 2048, 2_000_000);
  const loadEmbeddedEngine = async (): Promise<Engine> => {
    const { api, file } = await installEmbeddedModel(model, setup);
    return (await import("./embedded/engine.ts")).createEmbeddedEngine(api, file, contextTokens);
  };
  if (options.embedded) return loadEmbeddedEngine();
  if (!baseUrl && model && isModelFile(model)) {
    if (isEmbeddedModelInstalled(home, model)) return loadEmbeddedEngine();
    throw new DossierError(
      "no_model",
      "A .gguf file needs the embedded engine.",
      "Add --embedded, which downloads it.",
    );
  }
  const apiKey = resolveApiKey(baseUrl, setup);
  try {
    const [detectedModel, { ServerEngine }] = await Promise.all([
      findModel({ baseUrl, model }, { fetch, apiKey }, emit, signal),
      import("./server-engine.ts"),
    ]);
    const loadOptions = { contextTokens, usesTwoModels: Boolean(options.agent && options.agentModel) };
    const loadedModel = await loadLmStudioModel(detectedModel, loadOptions, { fetch, apiKey, signal }, emit);
    const engine = new ServerEngine(loadedModel, { apiKey, context: contextTokens });
    if (contextTokens && engine.contextTokens < contextTokens) {
      const message = `The context is ${engine.contextTokens} tokens, not the requested ${contextTokens}: that is the limit of ${engine.name} on ${engine.server}.`;
      emit({ type: "notice", message });
    }
    return engine;
  } catch (error) {
    if (!baseUrl && error instanceof DossierError && isEmbeddedModelInstalled(home, model)) return loadEmbeddedEngine();
    throw error;
  }
}

/** Throws if the model cannot call tools. If the server does not report that, a one-token request tests it. */
export async function requireTools(engine: Engine, signal: AbortSignal): Promise<void> {
  const unsupportedError = new DossierError(
    "config",
    `${engine.name} cannot call tools on this server, which --agent needs.`,
    "Give --agent-model a model that can, such as qwen3:4b-instruct, or leave out --agent.",
  );
  if (engine.callsTools === false) throw unsupportedError;
  if (engine.callsTools || !engine.server) return;
  const tools = [{ name: "search", description: "Search.", parameters: { type: "object", properties: {} } }];
  const request: EngineRequest = {
    messages: [{ role: "user", content: "Hi" }],
    maxTokens: 1,
    signal,
    thinking: false,
    discourageRepeats: false,
    tools,
  };
  try {
    await readStream(engine, request, { shouldStop: () => true }, { stallTimeoutMs: 0, onWait: () => {} });
  } catch (error) {
    signal.throwIfAborted();
    const serverMessage = String(error instanceof DossierError ? error.cause : error);
    if (/tool|jinja/i.test(serverMessage)) throw unsupportedError;
  }
}
