import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { type Environment, getSetting, getUrlSetting } from "../config/environment.ts";
import type { ModelFile, ModelSpec } from "./catalog.ts";

export const getModelEndpoint = (env: Environment): string =>
  getUrlSetting(env, "HF_ENDPOINT") ?? "https://huggingface.co";

export const getModelCacheDirectory = (env: Environment): string =>
  resolve(getSetting(env, "DOSSIER_MODEL_CACHE") ?? envPaths("dossier", { suffix: "" }).cache);

export const getModelDirectory = ({ repository, revision }: ModelSpec, env: Environment): string =>
  join(getModelCacheDirectory(env), repository.replace("/", "--"), revision);

/** A file gets its final name only after its hash is verified, so its existence is sufficient. */
export const listMissingFiles = (spec: ModelSpec, env: Environment): ModelFile[] =>
  spec.files.filter(({ name }) => !existsSync(join(getModelDirectory(spec, env), name)));

export const sumFileSizes = (files: ModelFile[]): number => files.reduce((total, { size }) => total + size, 0);

export const countMissingBytes = (specs: ModelSpec[], env: Environment): number =>
  sumFileSizes(specs.flatMap((spec) => listMissingFiles(spec, env)));

/** Removes each cached file of `spec` that no longer matches its pinned hash. */
export async function removeCorruptFiles(spec: ModelSpec, env: Environment): Promise<void> {
  for (const { name, sha256 } of spec.files) {
    const path = join(getModelDirectory(spec, env), name);
    if (!existsSync(path)) continue;
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    if (hash.digest("hex") !== sha256) await rm(path, { force: true });
  }
}
