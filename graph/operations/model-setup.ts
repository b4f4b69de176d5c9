import type { Environment } from "../../src/config/environment.ts";
import { DossierError, getErrorMessage, isDiskFull, isWriteDenied } from "../../src/errors.ts";
import { MODEL_CATALOG, type ModelSpec } from "../../src/inference/catalog.ts";
import { ClassifierThread } from "../../src/inference/classifier-thread.ts";
import { type DownloadContext, downloadModels } from "../../src/inference/download-models.ts";
import {
  countMissingBytes,
  getModelCacheDirectory,
  getModelDirectory,
  getModelEndpoint,
  removeCorruptFiles,
  sumFileSizes,
} from "../../src/inference/model-cache.ts";
import { loadRuntimeVersion } from "../../src/inference/onnx/runtime.ts";
import type { TextPair } from "../../src/types.ts";
import type { CallOptions } from "../api.ts";
import { createSetup } from "../runtime/setup.ts";

export interface ModelSetupPlan {
  models: { repository: string; license: string; byteCount: number; isInstalled: boolean }[];
  directory: string;
  host: string;
  missingByteCount: number;
}

export interface ModelSetupOptions extends Pick<CallOptions, "env" | "signal" | "onEvent"> {
  /** Includes the multilingual models as well as the English ones. */
  multilingual?: boolean;
  /** Called once before any request. If it returns false, nothing is downloaded or loaded. */
  confirmPlan(plan: ModelSetupPlan): Promise<boolean>;
}

const SAMPLE_PAIR: TextPair = ["The tower is 47 metres tall.", "The tower is tall."];

export const getModelHost = (env: Environment = process.env): string => new URL(getModelEndpoint(env)).host;

/** Runs `action`, and converts its failure to a DossierError that starts with `problem`. */
async function runStep<T>(problem: string, fix: string, signal: AbortSignal, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    signal.throwIfAborted();
    const isCacheError =
      isDiskFull(error) || isWriteDenied(error) || (error as { syscall?: string }).syscall === "mkdir";
    throw new DossierError(
      "config",
      `${problem}: ${getErrorMessage(error).replace(/\.$/, "")}.`,
      isCacheError ? "Set DOSSIER_MODEL_CACHE to a writable directory with free space." : fix,
      { cause: error },
    );
  }
}

async function verifyModel(spec: ModelSpec, { env, signal }: DownloadContext): Promise<void> {
  await using thread = new ClassifierThread({ directory: getModelDirectory(spec, env), forceCompile: true });
  await runStep(`${spec.repository} cannot run`, "", signal, () => thread.classify([SAMPLE_PAIR]));
}

/** Downloads the missing and corrupt model files, and scores one pair with each model. Returns false if declined. */
export async function setUpModels(options: ModelSetupOptions): Promise<boolean> {
  const setup = createSetup("", options);
  const { env, signal } = setup;
  const { english, multilingual } = MODEL_CATALOG;
  const specs = [english, ...(options.multilingual ? [multilingual] : [])].flatMap((group) => Object.values(group));
  const [directory, host] = [getModelCacheDirectory(env), getModelHost(env)];
  await runStep(
    "ONNX Runtime cannot be loaded",
    "Reinstall Dossier with its optional dependencies.",
    signal,
    loadRuntimeVersion,
  );
  for (const spec of specs)
    await runStep(`The files in ${directory} cannot be verified`, "", signal, () => removeCorruptFiles(spec, env));
  const models = specs.map((spec) => ({
    repository: spec.repository,
    license: spec.license,
    byteCount: sumFileSizes(spec.files),
    isInstalled: countMissingBytes([spec], env) === 0,
  }));
  signal.throwIfAborted();
  if (!(await options.confirmPlan({ models, directory, host, missingByteCount: countMissingBytes(specs, env) })))
    return false;
  await runStep(
    `The models could not be downloaded from ${host}`,
    "Run the command again, or set HF_ENDPOINT to a mirror.",
    signal,
    () => downloadModels(specs, setup),
  );
  for (const spec of specs) {
    await verifyModel(spec, setup);
    signal.throwIfAborted();
  }
  return true;
}
