import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { setUpModels } from "../../../graph/operations/model-setup.ts";
import { MODEL_CATALOG } from "../../../src/inference/catalog.ts";
import { getModelDirectory } from "../../../src/inference/model-cache.ts";
import { serveTinyCatalog } from "../../support/tiny-model.ts";

test("setup replaces a corrupt download and corrupt compiled files, and downloads nothing else", async () => {
  const { env, requestPaths } = await serveTinyCatalog();
  const confirmPlan = vi.fn(async () => true);
  await setUpModels({ env, confirmPlan });
  expect(requestPaths.splice(0)).toEqual(Array(8).fill(expect.stringMatching(/^\/english\//)));
  const paths = ["model.safetensors", "weights-1.int8", "graph-1.onnx"].map((name) =>
    join(getModelDirectory(MODEL_CATALOG.english.reranker, env), name),
  );
  const contents = paths.map((path) => readFileSync(path));
  for (const [index, path] of paths.entries()) writeFileSync(path, Buffer.alloc(contents[index].length));
  expect(await setUpModels({ env, confirmPlan })).toBe(true);
  expect(confirmPlan.mock.lastCall[0].missingByteCount).toBe(contents[0].length);
  expect(requestPaths).toEqual(["/english/reranker/resolve/r1/model.safetensors"]);
  expect(paths.filter((path, index) => !readFileSync(path).equals(contents[index]))).toEqual([]);
});

test("`multilingual` adds the second pair", async () => {
  const { env, requestPaths } = await serveTinyCatalog();
  await setUpModels({ env, multilingual: true, confirmPlan: async () => true });
  expect(requestPaths.filter((path) => path.endsWith(".safetensors"))).toHaveLength(4);
});
