import type { RunStatus } from "../../graph/index.ts";

export const EXIT_CODES: Record<RunStatus, number> = {
  completed: 0,
  failed: 1,
  running: 1,
  paused: 3,
  no_evidence: 4,
  interrupted: 130,
};
export const USAGE_EXIT_CODE = 2;

/** Returns the exit code for an error that was thrown outside a run. */
export const getExitCode = (errorCode: string): number =>
  ["usage", "config", "no_model", "model_unreachable"].includes(errorCode) ? USAGE_EXIT_CODE : 1;
