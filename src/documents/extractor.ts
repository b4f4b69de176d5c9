import { addAbortListener } from "node:events";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { Reason } from "../reasons.ts";
import type { Chunk, Page } from "../types.ts";
import type { ExtractJob, PageMetadata } from "./extract.ts";
import { ExtractionError } from "./limits.ts";

type FinalReply = { metadata: PageMetadata } | { reason: Reason };
/** A job produces any number of `ocrProcessId` and `passages` messages, then one FinalReply. */
export type WorkerReply = { ocrProcessId: number | undefined } | { passages: Chunk[] } | FinalReply;

const WORKER_MEMORY_MB = 1024;

/** A child process outlives the worker that started it. */
function killProcess(pid: number): void {
  try {
    process.kill(pid);
  } catch {
    // The process has already exited.
  }
}

/** Parses in worker threads, so that a large or malicious page cannot block the event loop or crash the process. */
export class Extractor {
  private readonly idleWorkers: Worker[] = [];
  private readonly workers = new Set<Worker>();
  // Reserves one core for the model and the main thread.
  private readonly limit = pLimit(Math.max(1, Math.min(4, availableParallelism() - 1)));
  private isClosed = false;

  private startWorker(): Worker {
    const worker = new Worker(createRequire(import.meta.url).resolve("#extract-worker"), {
      resourceLimits: { maxOldGenerationSizeMb: WORKER_MEMORY_MB, maxYoungGenerationSizeMb: 16 },
      execArgv: [],
      // A parser library may log to stdout, which is reserved for the report.
      stdout: true,
      stderr: true,
    });
    // An error is followed by "exit", which fails the job.
    worker.on("error", () => {}).on("exit", () => this.workers.delete(worker));
    this.workers.add(worker);
    return worker;
  }

  /** Starts a worker in advance, so that its start-up overlaps other I/O. */
  warmUp(): void {
    if (this.workers.size === 0 && !this.isClosed) this.idleWorkers.push(this.startWorker());
  }

  /** Aborting `signal` rejects with its reason and stops this job only. */
  async extract(job: ExtractJob, timeoutMs: number, signal?: AbortSignal): Promise<Page> {
    // A queued job rejects immediately, without waiting for the jobs of other runs.
    const { promise, resolve, reject } = Promise.withResolvers<Page>();
    using _abortListener = signal && addAbortListener(signal, () => reject(signal.reason));
    this.enqueueJob(job, timeoutMs, signal).then(resolve, reject);
    return await promise;
  }

  private enqueueJob(job: ExtractJob, timeoutMs: number, signal?: AbortSignal): Promise<Page> {
    return this.limit(async () => {
      if (this.isClosed) throw new Error("The extractor is closed.");
      signal?.throwIfAborted();
      const worker = this.idleWorkers.pop() ?? this.startWorker();
      const blocks: Chunk[] = [];
      using _abortListener = signal && addAbortListener(signal, () => void worker.terminate());
      const reply = await new Promise<FinalReply | { terminationReason: Reason }>((resolve) => {
        const timer = setTimeout(
          () => settle({ terminationReason: { code: "parse_timeout", params: { seconds: timeoutMs / 1000 } } }),
          timeoutMs,
        );
        const onExit = (): void => settle({ terminationReason: { code: "parse_memory" } });
        let ocrProcessId: number | undefined;
        const onMessage = (message: WorkerReply): void => {
          if ("passages" in message) blocks.push(...message.passages);
          else if ("ocrProcessId" in message) {
            ocrProcessId = message.ocrProcessId;
            // OCR has its own time limits, so for a local file each page restarts the timeout.
            if (job.isFile) timer.refresh();
          } else settle(message);
        };
        const settle = (value: FinalReply | { terminationReason: Reason }): void => {
          clearTimeout(timer);
          if (ocrProcessId) killProcess(ocrProcessId);
          worker.off("message", onMessage).off("exit", onExit);
          resolve(value);
        };
        // Transferring an explicit copy allocates the bytes once; a structured clone allocates them twice.
        const content = typeof job.content === "string" ? job.content : new Uint8Array(job.content);
        worker.on("message", onMessage).on("exit", onExit);
        worker.postMessage({ ...job, content }, typeof content === "string" ? [] : [content.buffer]);
      });
      if (this.isClosed) throw new Error("The extractor is closed.");
      signal?.throwIfAborted();
      if ("terminationReason" in reply) {
        void worker.terminate();
        throw new ExtractionError(reply.terminationReason);
      }
      this.idleWorkers.push(worker);
      if ("reason" in reply) throw new ExtractionError(reply.reason);
      return { ...reply.metadata, blocks };
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.workers].map((worker) => worker.terminate()));
  }
}
