import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Most tests wait for child processes, so the default of one worker less than the cores leaves a core idle.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "offline",
          include: ["test/**/*.test.{ts,tsx}"],
          exclude: ["test/live"],
          setupFiles: ["test/support/offline-setup.ts"],
          // Child processes and parser workers load the same bundle hundreds of times.
          env: { NODE_COMPILE_CACHE: resolve("node_modules/.cache/dossier-tests") },
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      { test: { name: "live", include: ["test/live/*.test.ts"], testTimeout: 1_800_000 } },
    ],
  },
});
