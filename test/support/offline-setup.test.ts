import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CHILD_ENV, createTestEnvironment } from "./test-environment.ts";

test("runs and child processes get a loopback model hub and an empty model cache", async () => {
  const { env } = await createTestEnvironment();
  for (const { HF_ENDPOINT, DOSSIER_MODEL_CACHE } of [process.env, CHILD_ENV, env]) {
    expect(new URL(HF_ENDPOINT).hostname).toBe("127.0.0.1");
    expect((await fetch(HF_ENDPOINT)).status).toBe(404);
    expect(readdirSync(DOSSIER_MODEL_CACHE)).toEqual([]);
  }
});
