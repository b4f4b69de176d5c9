import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";

export const CLI_PATH = resolve("dist/cli.js");

/** Child processes inherit no other setting, but use the same small models as the benchmark. */
export const MODEL_ENV = Object.fromEntries(
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    /^(DOSSIER_MODEL_CACHE|HF_ENDPOINT)$/.test(name) ? [[name, value]] : [],
  ),
);

const tempRoot = mkdtempSync(join(tmpdir(), "dossier-bench-"));
process.once("exit", () => rmSync(tempRoot, { recursive: true, force: true }));

export const createTempDirectory = (): string => mkdtempSync(join(tempRoot, "run-"));

const MEMORY_REPORT_PRELOAD =
  "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

export interface ProcessMeasurement {
  startedAt: number;
  durationMs: number;
  peakMegabytes: number;
}

/** Runs Node with `args`. Throws if the exit code is not 0. */
export async function measureNodeProcess(
  args: string[],
  env: Record<string, string> = {},
): Promise<ProcessMeasurement> {
  const startedAt = performance.now();
  const child = spawn(process.execPath, ["--import", MEMORY_REPORT_PRELOAD, ...args], {
    env: { ...MODEL_ENV, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [stderrText, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${stderrText.slice(-600)}`);
  return {
    startedAt,
    durationMs: Math.round(performance.now() - startedAt),
    peakMegabytes: Math.round(Number(/peak (\d+)/.exec(stderrText)?.[1]) / 1024),
  };
}
