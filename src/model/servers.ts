import { DossierError } from "../errors.ts";
import { parseRetryAfterMs } from "../retry.ts";
import { buildHeaders, readBodyText } from "./http.ts";

export type ServerKind = "LM Studio" | "Ollama" | "llama-server" | "OpenAI-compatible server";

export interface ListedModel {
  id: string;
  aliases?: string[];
  supportsChat: boolean;
  loaded: boolean;
  cloud?: boolean;
  contextTokens?: number;
  /** The largest context that the model supports. */
  maxContextTokens?: number;
  /** The model's key in LM Studio's load endpoint, which versions before 0.4 lack. */
  loadKey?: string;
  callsTools?: boolean;
}

export interface Server {
  kind: ServerKind;
  baseUrl: string;
  models: ListedModel[];
  slots?: number;
  loading?: boolean;
  /** Set with `loading` when the server rate-limits the model list. */
  retryAfterMs?: number;
}

export interface Probe {
  fetch: typeof fetch;
  apiKey?: string;
  /** The URL is a default port, on which an unrelated program may be listening. */
  isDefaultPort?: boolean;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** The response fields that are read, from all four server kinds. */
interface ResponseBody {
  error?: { message?: string };
  models?: {
    key?: string;
    name?: string;
    type?: string;
    digest?: string;
    remote_host?: string;
    context_length?: number;
    max_context_length?: number;
    loaded_instances?: { id: string; config?: { context_length?: number } }[];
    capabilities?: string[];
  }[];
  data?: {
    id: string;
    type?: string;
    state?: string;
    status?: { value?: string };
    loaded_context_length?: number;
    max_model_len?: number;
  }[];
  default_generation_settings?: { n_ctx?: number };
  total_slots?: number;
  chat_template_caps?: { supports_tools?: boolean };
  parameters?: string;
  capabilities?: string[];
  model_info?: Record<string, unknown>;
  instance_id?: string;
  load_config?: { context_length?: number };
}

interface JsonResponse {
  /** 0 if no response arrived. */
  status: number;
  body: ResponseBody;
  timedOut: boolean;
  retryAfterMs?: number;
}

const PROBE_TIMEOUT_MS = 30_000;

export async function getJson(url: string, probe: Probe, body?: object): Promise<JsonResponse> {
  const timeoutSignal = AbortSignal.timeout(probe.timeoutMs ?? PROBE_TIMEOUT_MS);
  let response: Response | undefined;
  let responseBody: ResponseBody = {};
  try {
    response = await probe.fetch(url, {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: buildHeaders(probe.apiKey),
      signal: probe.signal ? AbortSignal.any([probe.signal, timeoutSignal]) : timeoutSignal,
    });
    responseBody = JSON.parse(await readBodyText(response.body)) ?? {};
  } catch {
    probe.signal?.throwIfAborted();
  }
  return {
    status: response?.status ?? 0,
    body: responseBody,
    timedOut: timeoutSignal.aborted,
    retryAfterMs: response && parseRetryAfterMs(response.headers.get("retry-after")),
  };
}

const isChatModelId = (id: string): boolean => !/embed|rerank|whisper|\bbge\b|minilm/i.test(id);
export const getRootUrl = (url: string): string => url.replace(/\/chat\/completions$/, "").replace(/\/v1$/, "");

/** Every model accepts tools: LM Studio supplies a default tool format for those not trained on one. */
function parseLmStudioModels(current: ResponseBody, legacy: ResponseBody): ListedModel[] | undefined {
  if (current.models?.every(({ key }) => key)) {
    return current.models.map(({ key = "", type, loaded_instances: instances = [], max_context_length }) => {
      const [instance] = instances.toSorted(
        (a, b) => (b.config?.context_length ?? 0) - (a.config?.context_length ?? 0),
      );
      return {
        id: instance?.id ?? key,
        aliases: [key, ...instances.map(({ id }) => id)],
        loadKey: key,
        supportsChat: type !== "embedding",
        loaded: Boolean(instance),
        contextTokens: instance?.config?.context_length,
        maxContextTokens: max_context_length,
        callsTools: true,
      };
    });
  }
  if (!legacy.data?.some(({ state }) => state)) return undefined;
  return legacy.data.map(({ id, type, state, loaded_context_length }) => ({
    id,
    supportsChat: type !== "embeddings",
    loaded: state === "loaded",
    contextTokens: loaded_context_length,
    callsTools: true,
  }));
}

const parseOllamaModels = (installed: ResponseBody, running: ResponseBody): ListedModel[] =>
  (installed.models ?? []).map(({ name = "", remote_host, capabilities }) => {
    const runningModel = running.models?.find((model) => model.name === name);
    return {
      id: name,
      aliases: [name.replace(/:latest$/, "")],
      supportsChat: capabilities?.includes("completion") ?? isChatModelId(name),
      loaded: Boolean(runningModel),
      cloud: Boolean(remote_host) || /[:-]cloud$/.test(name),
      contextTokens: runningModel?.context_length,
      callsTools: capabilities?.includes("tools"),
    };
  });

/** Identifies the server by its response bodies, since LM Studio returns status 200 on every route. */
export async function identifyServer(url: string, probe: Probe): Promise<Server | undefined> {
  const rootUrl = getRootUrl(url);
  const getPath = (path: string): ReturnType<typeof getJson> => getJson(rootUrl + path, probe);
  const [modelList, current, legacy, props, tags, running] = await Promise.all([
    getPath("/v1/models"),
    getPath("/api/v1/models"),
    getPath("/api/v0/models"),
    getPath("/props"),
    getPath("/api/tags"),
    getPath("/api/ps"),
  ]);
  const baseUrl = `${rootUrl}/v1`;
  const hasErrorStatus = (status: number): boolean =>
    [modelList, props].some(
      (response) => response.status === status && (!probe.isDefaultPort || response.body.error?.message),
    );
  if (hasErrorStatus(401)) {
    const problem = `The model server at ${rootUrl} ${probe.apiKey ? "rejected the key" : "needs a key"}.`;
    throw new DossierError("config", problem, `Set DOSSIER_BASE_URL=${baseUrl} and DOSSIER_API_KEY.`);
  }
  if (hasErrorStatus(503)) return { kind: "llama-server", baseUrl, models: [], loading: true };
  if (hasErrorStatus(429)) {
    const retryAfterMs = modelList.retryAfterMs ?? props.retryAfterMs ?? 2000;
    return { kind: "OpenAI-compatible server", baseUrl, models: [], loading: true, retryAfterMs };
  }
  const lmStudioModels = parseLmStudioModels(current.body, legacy.body);
  if (lmStudioModels) return { kind: "LM Studio", baseUrl, models: lmStudioModels };
  const settings = props.body.default_generation_settings;
  if (!settings && Array.isArray(tags.body.models))
    return { kind: "Ollama", baseUrl, models: parseOllamaModels(tags.body, running.body) };
  if (modelList.timedOut && !probe.isDefaultPort) {
    const problem = `The model server at ${rootUrl} did not answer GET /v1/models within ${PROBE_TIMEOUT_MS / 1000} s.`;
    throw new DossierError("model_unreachable", problem, "Restart it, or correct --base-url.");
  }
  const isAtRoot = !modelList.body.data && modelList.status > 0 && new URL(rootUrl).pathname !== "/";
  const data = isAtRoot ? (await getPath("/models")).body.data : modelList.body.data;
  if (!Array.isArray(data)) return undefined;
  const models = data.map(({ id, status, max_model_len }) => ({
    id,
    supportsChat: isChatModelId(id),
    loaded: (status?.value ?? "loaded") === "loaded",
    cloud: /[:-]cloud$/.test(id),
    contextTokens: settings?.n_ctx || max_model_len,
    callsTools: props.body.chat_template_caps?.supports_tools,
  }));
  const kind = settings ? "llama-server" : "OpenAI-compatible server";
  return { kind, baseUrl: isAtRoot ? rootUrl : baseUrl, models, slots: props.body.total_slots };
}

export const ASSUMED_CONTEXT_TOKENS = 4096;

/** Reads the limits from /api/show. /api/ps may report another client's context size, which the first request resets. */
export async function describeOllamaModel(server: Server, model: ListedModel, probe: Probe): Promise<ListedModel> {
  const { body } = await getJson(`${getRootUrl(server.baseUrl)}/api/show`, probe, { model: model.id });
  const configuredTokens = Number(
    /^num_ctx\s+(\d+)/m.exec(body.parameters ?? "")?.[1] ??
      Math.min(ASSUMED_CONTEXT_TOKENS, model.contextTokens ?? Infinity),
  );
  const trainedTokens = Object.entries(body.model_info ?? {}).find(([name]) => name.endsWith(".context_length"))?.[1];
  return {
    ...model,
    contextTokens: Math.min(configuredTokens, Number(trainedTokens ?? Infinity)),
    maxContextTokens: trainedTokens ? Number(trainedTokens) : undefined,
    callsTools: body.capabilities?.includes("tools") ?? model.callsTools,
  };
}
