import { spawnSync } from "node:child_process";
import { CLI_PATH } from "./test-environment.ts";

/** Runs the command with files limited to `blockCount` blocks of 512 bytes, which simulates a full disk without root. */
export function runWithFileSizeLimit({ env, directory }, blockCount, ...args) {
  const shellArgs = ["-c", `ulimit -f ${blockCount}; exec "$@"`, "sh", process.execPath, CLI_PATH, ...args];
  return spawnSync("/bin/sh", shellArgs, { env, cwd: directory, encoding: "utf8" });
}
