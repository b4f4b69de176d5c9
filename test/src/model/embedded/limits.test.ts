import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ENGINE_VERSION } from "../../../../src/model/embedded/catalog.ts";
import { PAGES, QUESTION } from "../../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../../support/test-environment.ts";

/** Stubs node-llama-cpp. Like the library, it calls contextShift.size before it erases part of a long prompt. */
const ENGINE_STUB = `
const sequence = { nextTokenIndex: 50, tokenMeter: { usedInputTokens: 0, usedOutputTokens: 0 } };
const model = { createContext: async () => ({ contextSize: 4096, getSequence: () => sequence }) };
export const getLlama = async () => ({ gpu: false, cpuMathCores: 2, loadModel: async () => model, dispose: async () => {} });
export const resolveChatWrapper = () => ({});
export const createModelDownloader = async ({ onProgress }) => ({
  download: () => new Promise(() => onProgress({ downloadedSize: 1, totalSize: 2 })),
});
export const outcomes = [];
export class LlamaChat {
  async generateResponse(history, { onResponseChunk, contextShift }) {
    const system = history[0].text;
    const isOversized = JSON.stringify(history).length > 7000;
    outcomes.push(isOversized ? "rejected" : "complete");
    if (isOversized) {
      await contextShift?.size(sequence);
      outcomes.push("truncated");
    }
    const answer = "The tower is 47 metres tall.";
    onResponseChunk({ text: system.includes("ASK_USER") ? "PLAN:\\n1. Answer | How tall is Varnholm Lighthouse? facts figures" : system.includes("SUFFICIENT") ? "SUFFICIENT" : answer });
    return { metadata: { stopReason: "eogToken" } };
  }
}`;

const createEngineHome = () =>
  createTempDirectory({
    "engine/installed.json": JSON.stringify({ version: ENGINE_VERSION, files: {} }),
    "engine/node_modules/node-llama-cpp/package.json": '{ "type": "module" }',
    "engine/node_modules/node-llama-cpp/dist/index.js": ENGINE_STUB,
    "models/small.gguf": "",
  });

/** Returns the message of the error that ends the run after the timers have advanced by one hour. */
async function getTimeoutMessage(startRun, hasStarted) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  let message = "";
  startRun().catch((error) => {
    message = error.message;
  });
  await vi.waitUntil(hasStarted, { timeout: 20_000 });
  await vi.advanceTimersByTimeAsync(3_600_000);
  return vi.waitUntil(() => message, { timeout: 5000 });
}

test("the embedded engine refits an oversized prompt instead of erasing part of it", async () => {
  const home = createEngineHome();
  const sentences = Array.from(
    { length: 400 },
    (_, index) => `Varnholm Lighthouse was tall in survey ${index}, as its clerk wrote.`,
  );
  const pages = [{ ...PAGES[0], text: ["The tower is 47 metres tall.", ...sentences].join(" ") }];
  const { research } = await createTestEnvironment({ pages, env: { DOSSIER_BASE_URL: "", DOSSIER_HOME: home } });
  await research(QUESTION, { model: join(home, "models/small.gguf"), evidenceTokens: 9000 });
  const { outcomes } = await import(join(home, "engine/node_modules/node-llama-cpp/dist/index.js"));
  expect(outcomes).not.toContain("truncated");
  expect(outcomes.join(" ")).toContain("rejected complete");
});

test("a stalled model download times out", async () => {
  const { research, events } = await createTestEnvironment({ env: { DOSSIER_HOME: createEngineHome() } });
  const message = await getTimeoutMessage(
    () => research(QUESTION, { embedded: true, model: "owner/repository:Q4_0" }),
    () => events.some(({ type }) => type === "transfer"),
  );
  expect(message).toMatch(/could not be downloaded.*timed out after 120 s/);
});

test("a stalled npm install times out", async () => {
  const binDirectory = createTempDirectory({ npm: '#!/bin/sh\ntouch "$0.started"\nexec sleep 20\n' });
  chmodSync(join(binDirectory, "npm"), 0o755);
  vi.stubEnv("PATH", binDirectory + delimiter + process.env.PATH);
  onTestFinished(() => vi.unstubAllEnvs());
  const { research } = await createTestEnvironment();
  const message = await getTimeoutMessage(
    () => research(QUESTION, { embedded: true }),
    () => existsSync(join(binDirectory, "npm.started")),
  );
  expect(message).toContain("npm could not install the engine: timed out after 1800 s");
});
