#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { CommanderError } from "commander";
import { frontEnd } from "../../graph/index.ts";
import { getExitCode, USAGE_EXIT_CODE } from "../shared/exit-codes.ts";
import { buildProgram } from "./program.ts";

// Compiling the modules that a run loads takes a quarter of its start-up time.
enableCompileCache();

async function runProgram(): Promise<number> {
  let exitCode = 0;
  try {
    await buildProgram((code) => {
      exitCode = code;
    }).parseAsync();
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_EXIT_CODE;
    if ((error as Error).name === "AbortError") return 130;
    const { code, message } = frontEnd.toDossierError(error);
    process.stderr.write(`${frontEnd.toSingleLine(message)}\n`);
    if (process.argv.includes("--json"))
      process.stdout.write(`${JSON.stringify({ status: "failed", error: { code, message } })}\n`);
    return getExitCode(code);
  }
}

// EPIPE means that the reader closed stdout, which is not a failure. Errors on stderr lose only progress and are ignored.
function exitOnWriteError(error: NodeJS.ErrnoException): never {
  const { code } = error;
  const message = frontEnd.isDiskFull(error) ? "the disk is full." : error.message;
  if (code !== "EPIPE") process.stderr.write(`The output could not be written: ${message}\n`);
  process.exit(code === "EPIPE" ? 0 : 1);
}

process.stdout.on("error", exitOnWriteError);
process.stderr.on("error", () => {});

const exitCode = await runProgram();
// Exit once the output is flushed, so that an open handle, such as a slow tracing request, cannot delay it.
process.stdout.write("", (error) => {
  // A write's callback runs before the stream's error event.
  if (error) exitOnWriteError(error);
  process.stderr.write("", () => process.exit(exitCode));
});
