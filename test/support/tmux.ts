import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { CHILD_ENV, CLI_PATH } from "./test-environment.ts";

export const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** Starts a shell in a private tmux server. `runDossier` runs the built command in it. */
export function startTerminal({ env, directory }, columns = 80, rows = 24) {
  const shellEnv = { ...CHILD_ENV, LANG: "C.UTF-8", PS1: "$ ", NODE: process.execPath, CLI: CLI_PATH, ...env };
  const runTmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(directory, "tmux"), ...args], {
      env: shellEnv,
      cwd: directory,
      encoding: "utf8",
    });
  runTmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "sh");
  onTestFinished(() => runTmux("kill-server"));
  const captureScreen = (...flags) => runTmux("capture-pane", "-p", "-S", "-", ...flags);
  const typeText = (text) => runTmux("send-keys", "-l", "--", text);
  const pressKeys = (...keys) => runTmux("send-keys", ...keys);
  const waitForText = (text) =>
    vi.waitFor(() => expect(captureScreen()).toMatch(text), { timeout: 30_000, interval: 50 });
  const runDossier = (args = "") => typeText(`clear; "$NODE" "$CLI" ${args}; echo "exit $?"\n`);
  return { runTmux, captureScreen, typeText, pressKeys, waitForText, runDossier };
}
