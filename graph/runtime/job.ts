import type { RunEvent } from "../../src/events.ts";
import type { RunResult } from "../../src/types.ts";

/** One execution of a run, from its start or resumption to its outcome. */
export interface Job {
  /** The run's whole ID. */
  readonly id: string;
  /** Settles after the job's resources are closed. Rejects only if the run could not start or save its outcome. */
  readonly result: Promise<RunResult>;
  /** Resolves when the stored status is "running", or when the job has ended. */
  waitUntilRunning(): Promise<void>;
  /** Calls `listener` for each later event. A listener that is added in the tick that created the job misses none. */
  subscribe(listener: (event: RunEvent) => void): Disposable;
  /** Interrupts the run, which stays resumable. Resolves when the job has ended. */
  cancel(): Promise<void>;
}
