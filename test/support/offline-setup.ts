import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { startLoopbackServer } from "../../bench/harness/loopback.ts";

// Runs before each offline test file, so that no test reaches a model hub or the user's model cache.
const modelHub = await startLoopbackServer(({ response }) => response.writeHead(404).end());
const cacheDirectory = mkdtempSync(join(tmpdir(), "dossier-model-cache-"));
Object.assign(process.env, { HF_ENDPOINT: modelHub.url, DOSSIER_MODEL_CACHE: cacheDirectory });

afterAll(async () => {
  await modelHub.close();
  rmSync(cacheDirectory, { recursive: true, force: true, maxRetries: 3 });
});
