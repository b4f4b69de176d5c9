import { redactSecret } from "../errors.ts";
import type { EmitEvent } from "../events.ts";
import type { DetectedModel } from "./find-model.ts";
import { extractErrorMessage } from "./http.ts";
import { ASSUMED_CONTEXT_TOKENS, getJson, getRootUrl, type Probe } from "./servers.ts";

const LOAD_TIMEOUT_MS = 5 * 60_000;

export interface LoadOptions {
  contextTokens?: number;
  /** LM Studio evicts a just-in-time model when another is requested, but not an explicitly loaded one. */
  usesTwoModels: boolean;
}

/** Loads an instance of the model if just-in-time loading cannot satisfy the options. Never unloads one. */
export async function loadLmStudioModel(
  detectedModel: DetectedModel,
  { contextTokens, usesTwoModels }: LoadOptions,
  probe: Probe,
  emit: EmitEvent,
): Promise<DetectedModel> {
  const { server, model } = detectedModel;
  const contextLength = contextTokens && Math.min(contextTokens, model.maxContextTokens ?? Infinity);
  const needsLargerContext = (contextLength ?? 0) > (model.contextTokens ?? 0);
  if (!model.loadKey || !(needsLargerContext || (usesTwoModels && !model.loaded))) return detectedModel;
  emit({ type: "waiting", message: `LM Studio is loading ${model.loadKey}` });
  const { status, body } = await getJson(
    `${getRootUrl(server.baseUrl)}/api/v1/models/load`,
    { ...probe, timeoutMs: LOAD_TIMEOUT_MS },
    { model: model.loadKey, context_length: contextLength, echo_load_config: true },
  );
  const { instance_id: id, load_config: loadConfig } = body;
  if (id) {
    emit({ type: "notice", message: `LM Studio keeps ${id} in memory until you run \`lms unload ${id}\`.` });
    const loadedContextTokens = loadConfig?.context_length ?? contextLength;
    return { server, model: { ...model, id, loaded: true, contextTokens: loadedContextTokens } };
  }
  const errorText = body.error ? JSON.stringify(body) : status ? `HTTP ${status}` : "no response";
  const reason = extractErrorMessage(redactSecret(errorText, probe.apiKey));
  emit({ type: "notice", message: `LM Studio could not load ${model.loadKey}: ${reason}` });
  return { server, model: { ...model, contextTokens: model.contextTokens ?? ASSUMED_CONTEXT_TOKENS } };
}
