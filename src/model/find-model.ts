import { setTimeout as sleep } from "node:timers/promises";
import { DossierError } from "../errors.ts";
import type { EmitEvent } from "../events.ts";
import {
  describeOllamaModel,
  identifyServer,
  type ListedModel,
  type Probe,
  type Server,
  type ServerKind,
} from "./servers.ts";

export const DEFAULT_SERVER_URLS = [1234, 11434, 8080, 9931].map((port) => `http://127.0.0.1:${port}`);
export const DEFAULT_MODEL = "qwen3:4b-instruct";

export interface ModelQuery {
  baseUrl?: string;
  model?: string;
}

export interface DetectedModel {
  server: Server;
  model: ListedModel;
}

export const isThinkingOnlyModel = (model: string): boolean =>
  /thinking|deepseek-r1|qwq/i.test(model) || /^qwen3:(4b|30b|30b-a3b|235b|235b-a22b)$/i.test(model);

/** Only the original hybrid Qwen3 models obey /no_think. */
export const supportsNoThinkSwitch = (model: string): boolean =>
  /qwen3(?!\.\d)/i.test(model) && !/instruct|2507|coder|-vl|-next/i.test(model) && !isThinkingOnlyModel(model);

export function formatInstallCommand(kind: ServerKind, model?: string): string {
  if (kind === "Ollama") return `Run \`ollama pull ${model ?? DEFAULT_MODEL}\``;
  return kind === "LM Studio" ? `Run \`lms get ${model ?? "qwen/qwen3-4b-2507"}\`` : "Start the server with that model";
}

const matchesName = (model: ListedModel, name: string): boolean =>
  [model.id, ...(model.aliases ?? [])].some((id) => id.toLowerCase() === name.toLowerCase());

const scoreModel = ({ id, loaded }: ListedModel): number =>
  (/qwen3/i.test(id) ? 16 : 0) +
  (isThinkingOnlyModel(id) ? 0 : 8) +
  (loaded ? 4 : 0) +
  (/coder|-vl/i.test(id) ? 0 : 2) +
  (/instruct|2507/i.test(id) ? 1 : 0);

function selectModel(servers: Server[], name: string | undefined): DetectedModel | undefined {
  const candidates = servers.flatMap((server) =>
    server.models.filter(({ supportsChat }) => supportsChat).map((model) => ({ server, model })),
  );
  if (!name)
    return candidates.filter(({ model }) => !model.cloud).sort((a, b) => scoreModel(b.model) - scoreModel(a.model))[0];
  const acceptsAnyModelName = ({ server }: DetectedModel): boolean =>
    server.kind === "llama-server" && server.models.length === 1;
  return (
    candidates.find(({ model }) => matchesName(model, name)) ??
    (servers.length === 1 ? candidates.find(acceptsAnyModelName) : undefined)
  );
}

const MAX_LISTED_MODELS = 8;

function createNoModelError([server]: Server[], { baseUrl, model }: ModelQuery): DossierError {
  if (!server && baseUrl) {
    const fix = "Start it (`ollama serve`, `lms server start` or `llama-server -m MODEL.gguf`), or correct --base-url.";
    return new DossierError("model_unreachable", `No model server answers at ${baseUrl}.`, fix);
  }
  if (!server) {
    const fix = `Get a model in one of three ways: run \`ollama pull ${DEFAULT_MODEL}\` with Ollama running; load qwen3 in LM Studio and run \`lms server start\`; or add --embedded, which downloads an engine and a model.`;
    return new DossierError("no_model", "No model server is running on this machine.", fix);
  }
  const modelIds = server.models.filter(({ supportsChat, cloud }) => supportsChat && !cloud).map(({ id }) => id);
  const omittedCount = modelIds.length - MAX_LISTED_MODELS;
  const modelList =
    modelIds.slice(0, MAX_LISTED_MODELS).join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
  const problem = model ? `The model ${model} is not installed` : "No local chat model is installed";
  const alternativeFix = modelIds.length > 0 ? `, or give --model one of ${modelList}` : "";
  return new DossierError(
    "config",
    `${problem} in ${server.kind} at ${server.baseUrl}.`,
    `${formatInstallCommand(server.kind, model)}${alternativeFix}.`,
  );
}

/** An unidentified server on a port other than LM Studio's or Ollama's may forward prompts to a cloud service. */
const mayBeGateway = ({ kind, baseUrl }: Server): boolean =>
  kind === "OpenAI-compatible server" && !DEFAULT_SERVER_URLS.slice(0, 2).includes(new URL(baseUrl).origin);

const LOADING_TIMEOUT_MS = 10 * 60_000;
const DEFAULT_PORT_TIMEOUT_MS = 10_000;
const GRACE_PERIOD_MS = 3000;

/** After GRACE_PERIOD_MS, an unresponsive program on one default port no longer delays a model found on another. */
async function probeServers(query: ModelQuery, probe: Probe): Promise<{ servers: Server[]; errors: unknown[] }> {
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, ...(probe.signal ? [probe.signal] : [])]);
  const urls = query.baseUrl ? [query.baseUrl] : DEFAULT_SERVER_URLS;
  const serversByUrlIndex: (Server | undefined)[] = [];
  const errors: unknown[] = [];
  const listServers = (): Server[] => serversByUrlIndex.filter((server) => server !== undefined);
  let isGracePeriodOver = false;
  const abortIfFound = (): void => {
    if (isGracePeriodOver && selectModel(listServers(), query.model)) controller.abort();
  };
  const timer = setTimeout(() => {
    isGracePeriodOver = true;
    abortIfFound();
  }, GRACE_PERIOD_MS);
  await Promise.all(
    urls.map(async (url, index) => {
      const server = await identifyServer(url, { ...probe, signal }).catch((error) => void errors.push(error));
      if (server && (query.baseUrl || !mayBeGateway(server))) serversByUrlIndex[index] = server;
      abortIfFound();
    }),
  );
  clearTimeout(timer);
  probe.signal?.throwIfAborted();
  return { servers: listServers(), errors };
}

export async function findModel(
  query: ModelQuery,
  probe: Probe,
  emit: EmitEvent,
  signal: AbortSignal,
): Promise<DetectedModel> {
  // The API key is valid for one server, so it is not sent to the default ports.
  const effectiveProbe: Probe = query.baseUrl
    ? { ...probe, signal }
    : { fetch: probe.fetch, isDefaultPort: true, timeoutMs: DEFAULT_PORT_TIMEOUT_MS, signal };
  for (let waitedMs = 0; ; ) {
    const { servers, errors } = await probeServers(query, effectiveProbe);
    const detectedModel = selectModel(servers, query.model);
    if (detectedModel?.server.kind === "Ollama")
      return {
        ...detectedModel,
        model: await describeOllamaModel(detectedModel.server, detectedModel.model, effectiveProbe),
      };
    if (detectedModel) return detectedModel;
    const loadingServer = servers.find((server) => server.loading);
    if (!loadingServer)
      throw errors.length > 0 && servers.length === 0 ? errors[0] : createNoModelError(servers, query);
    const delayMs = Math.max(500, loadingServer.retryAfterMs ?? 0);
    const state = loadingServer.retryAfterMs === undefined ? "is loading its model" : "is rate-limited (HTTP 429)";
    if (waitedMs + delayMs > LOADING_TIMEOUT_MS) {
      const problem = `${loadingServer.baseUrl} ${state} for longer than ${LOADING_TIMEOUT_MS / 1000} s.`;
      throw new DossierError("model_unreachable", problem, "Try again later.");
    }
    if (waitedMs === 0) emit({ type: "waiting", message: `${loadingServer.baseUrl} ${state}` });
    await sleep(delayMs, undefined, { signal });
    waitedMs += delayMs;
  }
}
