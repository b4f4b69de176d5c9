import { type RunOptions, validateOptions } from "../../src/config/options.ts";
import type { Setup } from "../../src/model/embedded/setup.ts";
import type { CallOptions } from "../api.ts";
import { resolveDataDirectory } from "./runtime.ts";

/** The setup of a call outside a job. Its events carry `runId`, and are neither numbered nor stored. */
export function createSetup(runId: string, options: CallOptions): Setup {
  const { env = process.env, signal = new AbortController().signal, onEvent } = options;
  return { home: resolveDataDirectory(options), env, signal, emit: (event) => onEvent?.({ ...event, runId }) };
}

/** Returns the serialisable options of a call, which exclude a custom engine in `model`. */
export const validateCallOptions = (options: Omit<RunOptions, "model"> & Pick<CallOptions, "model">): RunOptions =>
  validateOptions({ ...options, model: typeof options.model === "string" ? options.model : undefined });
