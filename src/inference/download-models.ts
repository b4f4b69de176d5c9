import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import type { Environment } from "../config/environment.ts";
import { readProxySettings } from "../config/proxy.ts";
import type { EmitEvent } from "../events.ts";
import type { ModelFile, ModelSpec } from "./catalog.ts";
import { getModelDirectory, getModelEndpoint, listMissingFiles, sumFileSizes } from "./model-cache.ts";

export interface DownloadContext {
  env: Environment;
  emit: EmitEvent;
  signal: AbortSignal;
}

interface TransferOptions {
  dispatcher: Dispatcher;
  signal: AbortSignal;
  onBytes(byteCount: number): void;
}

const STALL_TIMEOUT_MS = 60_000;
const TASK = "Downloading the reranker and the entailment model";
/** Matches a partial download, whose final name it captures, and a temporary file of `writeFileAtomically`. */
const TEMPORARY_FILE_PATTERN = /^(.+)\.[\da-f-]{36}\.partial$|^\.dossier-.+\.tmp$/;

/** Removes the temporary files of killed processes: those whose final file exists, and those that stopped growing. */
async function removeStaleFiles(directory: string): Promise<void> {
  const names = await readdir(directory);
  for (const name of names) {
    const match = TEMPORARY_FILE_PATTERN.exec(name);
    if (!match) continue;
    const stats = await stat(join(directory, name), { throwIfNoEntry: false });
    if (names.includes(match[1] ?? "") || (stats && Date.now() - stats.mtimeMs > 2 * STALL_TIMEOUT_MS))
      await rm(join(directory, name), { force: true });
  }
}

/** Each download has its own temporary file, so concurrent processes need no lock. */
async function downloadFile(
  url: string,
  path: string,
  file: ModelFile,
  { dispatcher, signal, onBytes }: TransferOptions,
): Promise<void> {
  const { ok, status, body } = await fetch(url, { dispatcher, signal });
  if (!ok || !body) throw new Error(`${url} returned HTTP ${status}`);
  async function* verifyChunks(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    const hash = createHash("sha256");
    let byteCount = 0;
    for await (const chunk of chunks) {
      hash.update(chunk);
      byteCount += chunk.length;
      if (byteCount > file.size) break;
      onBytes(chunk.length);
      yield chunk;
    }
    if (hash.digest("hex") !== file.sha256) throw new Error(`${url} does not match its pinned SHA-256`);
  }
  const temporaryPath = `${path}.${randomUUID()}.partial`;
  try {
    await writeFile(temporaryPath, verifyChunks(body), { flush: true });
    await rename(temporaryPath, path);
  } catch (error) {
    // A concurrent process that completes the file first removes `temporaryPath`.
    if (signal.aborted || !existsSync(path)) throw error;
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

/** Downloads the files of `specs` that the cache lacks, and reports them as one transfer. */
export async function downloadModels(
  specs: ModelSpec[],
  { env, emit, signal }: DownloadContext,
  stallTimeoutMs = STALL_TIMEOUT_MS,
): Promise<void> {
  const endpoint = getModelEndpoint(env);
  const missingFiles = new Map(specs.map((spec) => [spec, listMissingFiles(spec, env)]));
  const total = sumFileSizes([...missingFiles.values()].flat());
  let done = 0;
  let lastPercent = -1;
  const onBytes = (byteCount: number): void => {
    done += byteCount;
    const percent = Math.floor((100 * done) / total);
    if (percent > lastPercent) emit({ type: "transfer", task: TASK, unit: "bytes", done, total });
    lastPercent = percent;
  };
  await using resources = new AsyncDisposableStack();
  const dispatcher = resources.adopt(
    new EnvHttpProxyAgent({ ...readProxySettings(env), headersTimeout: stallTimeoutMs, bodyTimeout: stallTimeoutMs }),
    (agent) => agent.destroy(),
  );
  for (const [spec, files] of missingFiles) {
    const directory = getModelDirectory(spec, env);
    await mkdir(directory, { recursive: true });
    await removeStaleFiles(directory);
    for (const file of files) {
      const url = `${endpoint}/${spec.repository}/resolve/${spec.revision}/${file.name}`;
      const path = join(directory, file.name);
      // A concurrent process may have completed the file.
      if (existsSync(path)) onBytes(file.size);
      else await downloadFile(url, path, file, { dispatcher, signal, onBytes });
    }
    await removeStaleFiles(directory);
  }
}
