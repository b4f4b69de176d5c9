import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MODEL_CATALOG } from "../../../../src/inference/catalog.ts";
import { getModelDirectory } from "../../../../src/inference/model-cache.ts";
import { createTempDirectory, createTestEnvironment, getClosedUrl } from "../../../support/test-environment.ts";

test("`doctor` measures the model, reports failed checks and prints no key", async () => {
  const langfuseEnv = {
    LANGFUSE_PUBLIC_KEY: "pk-hidden",
    LANGFUSE_SECRET_KEY: "sk-hidden",
    LANGFUSE_BASE_URL: await getClosedUrl(),
  };
  const { runCli } = await createTestEnvironment({
    env: { ...langfuseEnv, TAVILY_API_KEY: "tvly-hidden", DOSSIER_API_KEY: "key-hidden" },
  });
  const { code, stdout, stderr } = await runCli("doctor");
  expect(code).toBe(1);
  expect(stdout).toMatch(/Context +4096 tokens. To raise it: `llama-server -c 16384`/);
  expect(stdout).toMatch(/Expected time +quick \d+ s, standard/);
  expect(stdout).toMatch(/FAIL +Langfuse .*`dossier langfuse up`/);
  expect(stdout + stderr).not.toContain("hidden");
});

test("`doctor` reports ONNX Runtime and each model pair, and a missing pair is no failure", async () => {
  const { runCli, env } = await createTestEnvironment({ env: { DOSSIER_MODEL_CACHE: createTempDirectory() } });
  for (const spec of Object.values(MODEL_CATALOG.english)) {
    mkdirSync(getModelDirectory(spec, env), { recursive: true });
    for (const { name } of spec.files) writeFileSync(join(getModelDirectory(spec, env), name), "");
  }
  const { code, stdout } = await runCli("doctor");
  expect(stdout).toMatch(/ok +ONNX Runtime +\d+\.\d+/);
  expect(stdout).toMatch(/ok +English +reranker and entailment model installed in /);
  expect(stdout).toMatch(/note +Multilingual .*not installed \(1062 MB\): `dossier setup --multilingual`/);
  expect(code).toBe(0);
});
