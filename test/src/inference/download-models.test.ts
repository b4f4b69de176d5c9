import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { downloadModels } from "../../../src/inference/download-models.ts";
import { getModelDirectory } from "../../../src/inference/model-cache.ts";
import { CHILD_ENV, createTempDirectory } from "../../support/test-environment.ts";
import { createModelSpec, listCachedFiles, startModelHub } from "../../support/tiny-model.ts";

const CONTENT = "0123456789".repeat(1000);
const SPEC = createModelSpec("publisher/model", { weights: CONTENT });
const readWeights = (env) => readFileSync(join(getModelDirectory(SPEC, env), "weights"), "utf8");
const runDownload = (env, { stallTimeoutMs, ...overrides } = {}) =>
  downloadModels([SPEC], { env, emit: () => {}, signal: new AbortController().signal, ...overrides }, stallTimeoutMs);
const waitForFileCount = (env, fileCount) =>
  vi.waitFor(() => expect(listCachedFiles(env)).toHaveLength(fileCount), { timeout: 30_000 });

function spawnDownload(env) {
  const script = `import { downloadModels } from "${pathToFileURL(resolve("src/inference/download-models.ts"))}";
    await downloadModels([${JSON.stringify(SPEC)}], { env: process.env, emit() {}, signal: new AbortController().signal });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { env: { ...CHILD_ENV, ...env } });
  onTestFinished(() => child.kill("SIGKILL"));
  return { child, exitCode: once(child, "close").then(([code]) => code) };
}

/** The hub sends the first 100 bytes of each response. Calling an element of `finishers` sends the remainder. */
async function startStallingHub() {
  const finishers = [];
  const hub = await startModelHub(({ response }) => {
    response.write(CONTENT.slice(0, 100));
    finishers.push(() => response.end(CONTENT.slice(100)));
  });
  return { ...hub, finishers };
}

test("the pinned revision is downloaded once from HF_ENDPOINT, with progress events", async () => {
  const { env, requestPaths } = await startModelHub(({ response }) => response.end(CONTENT));
  const emit = vi.fn();
  await runDownload(env, { emit });
  await runDownload(env, { emit });
  expect(requestPaths).toEqual(["/publisher/model/resolve/r1/weights"]);
  expect(readWeights(env)).toBe(CONTENT);
  expect(emit).toHaveBeenLastCalledWith(expect.objectContaining({ type: "transfer", done: 10_000, total: 10_000 }));
});

test.each([
  ["different content", 200, CONTENT.replace("0", "x"), /pinned SHA-256/],
  ["a short body", 200, CONTENT.slice(1), /pinned SHA-256/],
  ["a long body", 200, `${CONTENT}x`, /pinned SHA-256/],
  ["an HTTP error", 403, CONTENT, /HTTP 403/],
])("%s is rejected and no file is kept", async (_, status, body, expectedError) => {
  const { env } = await startModelHub(({ response }) => response.writeHead(status).end(body));
  await expect(runDownload(env)).rejects.toThrow(expectedError);
  expect(listCachedFiles(env)).toEqual([]);
});

test("an aborted download leaves no file", async () => {
  const { env } = await startStallingHub();
  const controller = new AbortController();
  const download = runDownload(env, { signal: controller.signal });
  await waitForFileCount(env, 1);
  controller.abort();
  await expect(download).rejects.toMatchObject({ name: "AbortError" });
  expect(listCachedFiles(env)).toEqual([]);
});

test("the partial file of a killed process is not used, and the next download removes it", async () => {
  const { env } = await startStallingHub();
  const { child, exitCode } = spawnDownload(env);
  await waitForFileCount(env, 1);
  child.kill("SIGKILL");
  await exitCode;
  expect(listCachedFiles(env)).toEqual([expect.stringMatching(/\.partial$/)]);
  const { HF_ENDPOINT } = (await startModelHub(({ response }) => response.end(CONTENT))).env;
  await runDownload({ ...env, HF_ENDPOINT });
  expect([listCachedFiles(env), readWeights(env)]).toEqual([["weights"], CONTENT]);
});

test("old temporary files are removed even if the download fails", async () => {
  const { env } = await startModelHub(({ response }) => response.writeHead(500).end());
  const directory = getModelDirectory(SPEC, env);
  mkdirSync(directory, { recursive: true });
  for (const name of [`weights.${crypto.randomUUID()}.partial`, `.dossier-${crypto.randomUUID()}.tmp`, "other"]) {
    writeFileSync(join(directory, name), "x");
    utimesSync(join(directory, name), 0, 0);
  }
  await expect(runDownload(env)).rejects.toThrow("HTTP 500");
  expect(listCachedFiles(env)).toEqual(["other"]);
});

test("two concurrent processes both succeed and leave one file", async () => {
  const { env, finishers } = await startStallingHub();
  const exitCodes = [spawnDownload(env).exitCode, spawnDownload(env).exitCode];
  await waitForFileCount(env, 2);
  finishers[0]();
  await Promise.race(exitCodes);
  finishers[1]();
  expect(await Promise.all(exitCodes)).toEqual([0, 0]);
  expect([listCachedFiles(env), readWeights(env)]).toEqual([["weights"], CONTENT]);
});

test.each([
  ["UND_ERR_HEADERS_TIMEOUT", () => {}],
  ["UND_ERR_BODY_TIMEOUT", ({ response }) => response.write("0")],
])("a stalled server fails with %s", async (code, handleRequest) => {
  const { env } = await startModelHub(handleRequest);
  await expect(runDownload(env, { stallTimeoutMs: 1000 })).rejects.toMatchObject({ cause: { code } });
  expect(listCachedFiles(env)).toEqual([]);
});

test("an unwritable cache fails before any request", async () => {
  const { env, requestPaths } = await startModelHub(({ response }) => response.end(CONTENT));
  const DOSSIER_MODEL_CACHE = join(createTempDirectory({ file: "" }), "file");
  await expect(runDownload({ ...env, DOSSIER_MODEL_CACHE })).rejects.toMatchObject({ syscall: "mkdir" });
  expect(requestPaths).toEqual([]);
});
