import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createTempDirectory, spawnCli } from "../../../support/test-environment.ts";
import { listCachedFiles, startModelHub } from "../../../support/tiny-model.ts";

const startSetup = (env, ...flags) => {
  const directory = createTempDirectory();
  return spawnCli(["setup", ...flags], { ...env, DOSSIER_HOME: directory }, { cwd: directory });
};

test.each([
  [[], 2, "469 MB"],
  [["--multilingual"], 4, "1531 MB"],
])("`setup` %j without a terminal lists the models, names --yes and makes no request", async (flags, count, size) => {
  const { env, requestPaths } = await startModelHub(() => {});
  const { code, stderr } = await startSetup(env, ...flags).exitPromise;
  expect([code, requestPaths]).toEqual([2, []]);
  expect(stderr).toContain(`Models in ${env.DOSSIER_MODEL_CACHE}:`);
  expect(stderr.match(/^ {2}\S+\/\S+ \((Apache-2.0|MIT), \d+ MB\)$/gm)).toHaveLength(count);
  expect(stderr).toContain(`Add --yes to download ${size} from ${new URL(env.HF_ENDPOINT).host}.`);
});

test("`setup --yes` fails with the cause of a rejected download", async () => {
  const { env } = await startModelHub(({ response }) => response.end("Sign in"));
  const { code, stderr } = await startSetup(env, "--yes").exitPromise;
  expect([code, listCachedFiles(env)]).toEqual([2, []]);
  expect(stderr).toMatch(/config.json does not match its pinned SHA-256/);
});

test("`setup --yes` names DOSSIER_MODEL_CACHE if the cache is unwritable", async () => {
  const { env } = await startModelHub(() => {});
  const DOSSIER_MODEL_CACHE = join(createTempDirectory({ file: "" }), "file");
  const { code, stderr } = await startSetup({ ...env, DOSSIER_MODEL_CACHE }, "--yes").exitPromise;
  expect(code).toBe(2);
  expect(stderr).toMatch(/mkdir.*Set DOSSIER_MODEL_CACHE to a writable directory/);
});

test("an interrupted `setup` exits 130 and leaves no file", async () => {
  const { env } = await startModelHub(({ response }) => response.write("{"));
  const { child, exitPromise } = startSetup(env, "--yes");
  await vi.waitUntil(() => listCachedFiles(env).length > 0, { timeout: 30_000 });
  child.kill("SIGINT");
  expect([(await exitPromise).code, listCachedFiles(env)]).toEqual([130, []]);
});
