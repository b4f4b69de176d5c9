import { addAbortListener, EventEmitter, on } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { RunEvent } from "../../src/events.ts";
import type { RunResult } from "../../src/types.ts";
import type { CallOptions } from "../api.ts";
import { EventLog } from "./event-log.ts";
import type { Job } from "./job.ts";

/** A job with the members that only the JobManager and the job's executor use. */
export class ActiveJob implements Job {
  readonly id: string;
  readonly result: Promise<RunResult>;
  readonly signal: AbortSignal;
  readonly eventLog: EventLog;
  private readonly abortController = new AbortController();
  private readonly emitter = new EventEmitter<{ event: [RunEvent]; end: [] }>().setMaxListeners(0);
  private readonly runningState = Promise.withResolvers<void>();
  private hasOutcome = false;

  constructor(id: string, { signal, onEvent }: CallOptions, execute: (job: ActiveJob) => Promise<RunResult>) {
    this.id = id;
    this.eventLog = new EventLog(id);
    this.signal = this.abortController.signal;
    // Unlike AbortSignal.any, a listener keeps a job that waits only for `signal` from being garbage-collected.
    const abortListener = signal && addAbortListener(signal, () => this.abortController.abort(signal.reason));
    if (onEvent) this.subscribe((event) => onEvent(event));
    this.result = setImmediate().then(() => execute(this));
    const signalEnd = (): void => {
      abortListener?.[Symbol.dispose]();
      this.markRunning();
      this.emitter.emit("end");
    };
    this.result.then(signalEnd, signalEnd);
  }

  /** Whether the job was cancelled or has published its outcome. */
  get isEnding(): boolean {
    return this.hasOutcome || this.signal.aborted;
  }

  waitUntilRunning(): Promise<void> {
    return this.runningState.promise;
  }

  markRunning(): void {
    this.runningState.resolve();
  }

  subscribe(listener: (event: RunEvent) => void): Disposable {
    this.emitter.on("event", listener);
    return { [Symbol.dispose]: () => void this.emitter.off("event", listener) };
  }

  /** Buffers events from this call until the job ends, so that a slow consumer never delays the run. */
  followEvents(signal: AbortSignal | undefined): AsyncIterableIterator<RunEvent[]> {
    return on(this.emitter, "event", { close: ["end"], signal });
  }

  publishEvent(event: RunEvent): void {
    this.hasOutcome ||= "result" in event;
    this.emitter.emit("event", event);
  }

  async cancel(): Promise<void> {
    this.abortController.abort();
    await Promise.allSettled([this.result]);
  }
}
