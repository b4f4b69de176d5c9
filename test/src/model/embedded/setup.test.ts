import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENGINE_VERSION } from "../../../../src/model/embedded/catalog.ts";
import { QUESTION } from "../../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../../support/test-environment.ts";

/** Stubs node-llama-cpp with a fixed reply for each agent. */
const ENGINE_STUB = `
const sequence = { nextTokenIndex: 50, tokenMeter: { usedInputTokens: 0, usedOutputTokens: 0 } };
const model = { createContext: async ({ contextSize }) => ({ contextSize: contextSize.max, getSequence: () => sequence }) };
export const getLlama = async () => ({ gpu: "metal", cpuMathCores: 2, loadModel: async () => model, dispose: async () => {} });
export const resolveChatWrapper = () => ({});
export class LlamaChat {
  async generateResponse([{ text: system }], { onResponseChunk }) {
    onResponseChunk({ type: "segment", text: "secret" });
    onResponseChunk({ text: system.includes("ASK_USER") ? "PLAN:\\n1. Tower | tower" : system.includes("SUFFICIENT") ? "SUFFICIENT" : "The tower is 47 metres tall." });
    return { metadata: { stopReason: "eogToken" } };
  }
}`;

test("without consent nothing is installed, and an invalid model name is rejected before any download", async () => {
  const { research, home } = await createTestEnvironment({ env: { DOSSIER_BASE_URL: "" } });
  await expect(research(QUESTION, { model: join(createTempDirectory({ "a.gguf": "" }), "a.gguf") })).rejects.toThrow(
    "Add --embedded",
  );
  await expect(research(QUESTION, { model: "not a name", embedded: true })).rejects.toThrow(
    "neither a .gguf file here nor a Hugging Face name",
  );
  expect(existsSync(join(home, "engine"))).toBe(false);
});

test("an installed engine serves every agent without --embedded", async () => {
  const home = createTempDirectory({
    "engine/installed.json": JSON.stringify({ version: ENGINE_VERSION, files: {} }),
    "engine/node_modules/node-llama-cpp/package.json": '{ "type": "module" }',
    "engine/node_modules/node-llama-cpp/dist/index.js": ENGINE_STUB,
    "models/small.gguf": "",
  });
  const { runCli } = await createTestEnvironment({ env: { DOSSIER_BASE_URL: "", DOSSIER_HOME: home } });
  const { stdout, stderr } = await runCli(QUESTION, "--model", join(home, "models/small.gguf"));
  expect(stderr).toContain("small on embedded engine (metal), context 8192");
  expect(stdout).toContain("\n\nThe tower is 47 metres tall. [1]\n");
});
