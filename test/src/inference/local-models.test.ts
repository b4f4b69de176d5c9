import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { MODEL_CATALOG } from "../../../src/inference/catalog.ts";
import { downloadModels } from "../../../src/inference/download-models.ts";
import { LocalModels } from "../../../src/inference/local-models.ts";
import { getModelDirectory } from "../../../src/inference/model-cache.ts";
import { serveTinyCatalog, startModelHub } from "../../support/tiny-model.ts";

const PAIRS = [
  ["the tower", "the tower is tall"],
  ["the lamp", "red ferry"],
];

function createModels(env, overrides = {}) {
  const notices = [];
  const emit = ({ type, message }) => type === "notice" && notices.push(message);
  const options = { env, emit, signal: new AbortController().signal, ...overrides };
  const models = new LocalModels(options);
  const scoreWithBothModels = (group = "english") =>
    Promise.all([models.scoreRelevance(PAIRS, group), models.scoreEntailment(PAIRS, group)]);
  return { options, notices, scoreWithBothModels };
}

test("concurrent runs download each file once and get scores from both models", async () => {
  const { env, requestPaths } = await serveTinyCatalog();
  const runs = [0, 1].map(() => createModels(env, { confirmDownload: vi.fn(() => true) }));
  const [scores, otherScores] = await Promise.all(runs.map((run) => run.scoreWithBothModels()));
  expect(scores).toEqual([0, 1].map(() => [expect.any(Number), expect.any(Number)]));
  expect(scores[1].filter((probability) => probability > 0 && probability < 1)).toHaveLength(2);
  expect(otherScores).toEqual(scores);
  expect(requestPaths).toHaveLength(8);
  expect(runs[0].options.confirmDownload).toHaveBeenCalledOnce();
  expect(runs[0].notices).toEqual([]);
  expect(process.env.ORT_DISABLE_TELEMETRY).toBe("1");
});

test.each([
  ["english", undefined, "`dossier setup` downloads"],
  ["multilingual", () => false, "`dossier setup --multilingual` downloads"],
])("without consent, the %s models cause no request and one notice", async (group, confirmDownload, expectedText) => {
  const { env, requestPaths } = await serveTinyCatalog();
  const { notices, scoreWithBothModels } = createModels(env, { confirmDownload });
  expect(await scoreWithBothModels(group)).toEqual([undefined, undefined]);
  await scoreWithBothModels("english");
  expect([requestPaths, notices]).toEqual([[], [expect.stringContaining(expectedText)]]);
});

test("a failed download is not retried, and one notice names the cause", async () => {
  const { env, requestPaths } = await startModelHub(({ response }) => response.writeHead(503).end());
  const { notices, scoreWithBothModels } = createModels(env, { confirmDownload: () => true });
  await scoreWithBothModels();
  expect(await scoreWithBothModels()).toEqual([undefined, undefined]);
  expect(requestPaths).toHaveLength(1);
  expect(notices).toEqual([expect.stringMatching(/HTTP 503.*`dossier setup` retries/)]);
});

test.each(["model.safetensors", "tokenizer.json"])("a corrupt %s causes the fallback and one notice", async (name) => {
  const { env } = await serveTinyCatalog();
  const { options, notices, scoreWithBothModels } = createModels(env);
  const specs = Object.values(MODEL_CATALOG.english);
  await downloadModels(specs, options);
  for (const spec of specs) truncateSync(join(getModelDirectory(spec, env), name), 100);
  expect(await scoreWithBothModels()).toEqual([undefined, undefined]);
  expect(await scoreWithBothModels()).toEqual([undefined, undefined]);
  expect(notices).toEqual([expect.stringMatching(/unavailable .*`dossier setup` retries/)]);
});

test("an abort during the download rejects and emits no notice", async () => {
  const controller = new AbortController();
  const { env } = await startModelHub(() => controller.abort());
  const { notices, scoreWithBothModels } = createModels(env, {
    confirmDownload: () => true,
    signal: controller.signal,
  });
  await expect(scoreWithBothModels()).rejects.toMatchObject({ name: "AbortError" });
  expect(notices).toEqual([]);
});
