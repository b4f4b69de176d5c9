import { exec } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { writeFileAtomically } from "../../atomic-write.ts";
import { type Environment, getKeySetting, getUrlSetting } from "../../config/environment.ts";
import { DossierError, getErrorMessage, redactSecret } from "../../errors.ts";
import type { EmitEvent } from "../../events.ts";
import { toSingleLine, truncateText } from "../../text/sanitize.ts";
import { BUILDS_BY_PLATFORM, ENGINE_VERSION, getEmbeddedDownload } from "./catalog.ts";
import type { LlamaApi } from "./llama-api.ts";
import { runWithStallTimeout } from "./stall-timeout.ts";

const INSTALL_TIMEOUT_MS = 30 * 60_000;
const DOWNLOAD_STALL_TIMEOUT_MS = 2 * 60_000;

export interface Setup {
  home: string;
  env: Environment;
  emit: EmitEvent;
  signal: AbortSignal;
}

/** The content of installed.json: the engine version, the last model used and each model's file path. */
interface InstallRecord {
  version?: string;
  last?: string;
  files: Record<string, string>;
}

const getEngineDirectory = (home: string): string => join(home, "engine");
const getRecordPath = (home: string): string => join(getEngineDirectory(home), "installed.json");
const readInstallRecord = (home: string): InstallRecord =>
  existsSync(getRecordPath(home)) ? JSON.parse(readFileSync(getRecordPath(home), "utf8")) : { files: {} };
const updateInstallRecord = (home: string, change: Partial<InstallRecord>): void =>
  writeFileAtomically(getRecordPath(home), JSON.stringify({ ...readInstallRecord(home), ...change }));

export const isModelFile = (model: string): boolean => /\.gguf$/i.test(model) && existsSync(model);

function findModelFile(home: string, model: string | undefined): string | undefined {
  const { files, last: lastModel = "" } = readInstallRecord(home);
  const file = model && isModelFile(model) ? resolve(model) : files[model ?? lastModel];
  return file && existsSync(file) ? file : undefined;
}

/** Returns true if the engine and `model` need no download. */
export const isEmbeddedModelInstalled = (home: string, model: string | undefined): boolean =>
  readInstallRecord(home).version === ENGINE_VERSION && Boolean(findModelFile(home, model));

async function installEngine({ home, emit, signal }: Setup): Promise<void> {
  const builds = BUILDS_BY_PLATFORM[`${process.platform} ${process.arch}`];
  if (!builds)
    throw new DossierError(
      "config",
      `The embedded engine has no build for ${process.platform} ${process.arch}.`,
      "Use a model server.",
    );
  const packages = ["node-llama-cpp", ...builds.map((build) => `@node-llama-cpp/${build}`)];
  const cwd = getEngineDirectory(home);
  mkdirSync(cwd, { recursive: true });
  writeFileAtomically(
    join(cwd, "package.json"),
    JSON.stringify({ private: true, dependencies: Object.fromEntries(packages.map((name) => [name, ENGINE_VERSION])) }),
  );
  emit({
    type: "waiting",
    message: `Installing node-llama-cpp (about ${getEmbeddedDownload().engineMegabytes} MB) into ${cwd}`,
  });
  // The optional packages are the builds for every other platform and GPU.
  const command = "npm install --prefix . --omit=optional --ignore-scripts --no-audit --no-fund --loglevel=error";
  await runWithStallTimeout(INSTALL_TIMEOUT_MS, signal, (installSignal) =>
    promisify(exec)(command, { cwd, signal: installSignal }),
  ).catch((error) => {
    signal.throwIfAborted();
    throw new DossierError(
      "config",
      `npm could not install the engine: ${truncateText(toSingleLine(error.stderr || getErrorMessage(error)), 300)}.`,
      "Run the same command again.",
    );
  });
  updateInstallRecord(home, { version: ENGINE_VERSION });
}

async function downloadModel(api: LlamaApi, model: string, { home, env, emit, signal }: Setup): Promise<string> {
  const token = getKeySetting(env, "HF_TOKEN");
  const endpoint = getUrlSetting(env, "HF_ENDPOINT") ?? "https://huggingface.co";
  let downloadedBytes = 0;
  const transferFile = async (transferSignal: AbortSignal, resetTimeout: () => void): Promise<string> => {
    const downloader = await api.createModelDownloader({
      modelUri: `hf:${model.replace(/^hf:/, "")}`,
      dirPath: join(home, "models"),
      endpoints: { huggingFace: `${endpoint}/` },
      tokens: { huggingFace: token ?? "" },
      showCliProgress: false,
      deleteTempFileOnCancel: false,
      onProgress: ({ downloadedSize, totalSize }: { downloadedSize: number; totalSize: number }) => {
        if (downloadedSize !== downloadedBytes) resetTimeout();
        downloadedBytes = downloadedSize;
        emit({ type: "transfer", task: `Downloading ${model}`, unit: "bytes", done: downloadedSize, total: totalSize });
      },
    });
    return downloader.download({ signal: transferSignal });
  };
  try {
    const file = await runWithStallTimeout(DOWNLOAD_STALL_TIMEOUT_MS, signal, transferFile);
    signal.throwIfAborted();
    return file;
  } catch (error) {
    signal.throwIfAborted();
    const problem = `${model} could not be downloaded from ${endpoint}: ${truncateText(toSingleLine(redactSecret(getErrorMessage(error), token)), 200)}.`;
    throw new DossierError("config", problem, "The same command continues where it stopped.");
  }
}

/** Installs the engine and the model if missing. Requires the user's consent unless `isEmbeddedModelInstalled`. */
export async function installEmbeddedModel(
  requestedModel: string | undefined,
  setup: Setup,
): Promise<{ api: LlamaApi; file: string }> {
  const { home } = setup;
  const model =
    requestedModel ??
    (findModelFile(home, undefined) ? (readInstallRecord(home).last ?? "") : getEmbeddedDownload().model);
  if (!findModelFile(home, model) && !/^(hf:)?\w[\w.-]*\/\w[\w.-]*([:/][\w./-]+)?$/.test(model)) {
    throw new DossierError(
      "usage",
      `--model ${model} is neither a .gguf file here nor a Hugging Face name.`,
      "A name looks like Qwen/Qwen3-4B-GGUF:Q4_K_M.",
    );
  }
  if (readInstallRecord(home).version !== ENGINE_VERSION) await installEngine(setup);
  const api: LlamaApi = await import(
    pathToFileURL(join(getEngineDirectory(home), "node_modules", "node-llama-cpp", "dist", "index.js")).href
  );
  const file = findModelFile(home, model) ?? (await downloadModel(api, model, setup));
  const name = isModelFile(model) ? file : model;
  updateInstallRecord(home, { last: name, files: { ...readInstallRecord(home).files, [name]: file } });
  return { api, file };
}
