import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { TextPair } from "../types.ts";
import type { ClassifierOptions, Logits } from "./onnx/classifier.ts";
import { disableRuntimeTelemetry } from "./onnx/runtime.ts";

/** One model in a worker thread. It keeps the process alive only while a request is pending. */
export class ClassifierThread implements AsyncDisposable {
  private readonly worker: Worker;
  private readonly pendingRequests: PromiseWithResolvers<Logits[]>[] = [];
  private workerError?: Error;

  constructor(options: ClassifierOptions, onFailure?: () => void) {
    const path = createRequire(import.meta.url).resolve("#inference-worker");
    disableRuntimeTelemetry();
    this.worker = new Worker(path, { workerData: options, execArgv: [] });
    this.worker.on("message", (logits: Logits[]) => {
      this.pendingRequests.shift()?.resolve(logits);
      if (this.pendingRequests.length === 0) this.worker.unref();
    });
    this.worker.on("error", (error: Error) => {
      this.workerError = error;
      for (const { reject } of this.pendingRequests.splice(0)) reject(error);
      onFailure?.();
    });
    this.worker.unref();
  }

  async classify(pairs: TextPair[]): Promise<Logits[]> {
    if (this.workerError) throw this.workerError;
    const request = Promise.withResolvers<Logits[]>();
    this.pendingRequests.push(request);
    this.worker.ref();
    this.worker.postMessage(pairs);
    return request.promise;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.worker.terminate();
  }
}
