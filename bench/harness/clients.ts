import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI_PATH, MODEL_ENV } from "./node-process.ts";

export interface TerminalUi {
  child: ChildProcessWithoutNullStreams;
  /** Returns the milliseconds until the output contains `text` or the run ends. */
  measureWaitMs(text: string): Promise<number>;
  hasText(text: string): boolean;
}

/** Starts the terminal UI on a pseudo-terminal provided by util-linux `script`. */
export function startTerminalUi(args: string, env: Record<string, string>): TerminalUi {
  const command = `stty cols 100 rows 30; exec "${process.execPath}" "${CLI_PATH}" ${args}`;
  const child = spawn("script", ["-qefc", command, "/dev/null"], {
    env: { PATH: process.env.PATH, TERM: "xterm", ...MODEL_ENV, ...env },
  });
  let output = "";
  child.stdout.on("data", (data) => {
    output += data;
  });
  const measureWaitMs = async (text: string): Promise<number> => {
    const startTime = performance.now();
    while (!output.includes(text) && !output.includes("q quit")) await sleep(1);
    return performance.now() - startTime;
  };
  return { child, measureWaitMs, hasText: (text: string): boolean => output.includes(text) };
}

export async function runWithMcpClient(
  args: string[],
  env: Record<string, string>,
  runWithClient: (client: Client) => Promise<unknown>,
): Promise<void> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI_PATH, "mcp", ...args],
      env: { ...MODEL_ENV, ...env },
    }),
  );
  await runWithClient(client).finally(() => client.close());
}

/** Returns Node arguments that await `expression` with the library imported as `dossier`. */
export const buildLibraryArgs = (expression: string): string[] => [
  "--input-type=module",
  "-e",
  `const dossier = await import("dossier-research"); await ${expression}`,
];
