import { frontEnd, type StoreOptions } from "../../graph/index.ts";
import { formatDownloadQuestion } from "../shared/format.ts";
import type { ViewStore } from "./view-store.ts";

/** Asks before the local models are downloaded. An answer applies to the rest of the session. */
export class DownloadConsent {
  private readonly view: ViewStore;
  private readonly env: StoreOptions["env"];
  private isDeclined = false;
  /** A larger download, that of the multilingual models, needs its own approval. */
  private approvedByteCount = 0;
  private lastRequest: Promise<unknown> = Promise.resolve();

  constructor(view: ViewStore, env: StoreOptions["env"]) {
    this.view = view;
    this.env = env;
  }

  /** Prompts are shown serially. When `signal` aborts, the prompt closes and no answer is recorded. */
  confirmDownload(byteCount: number, signal: AbortSignal): Promise<boolean> {
    const request = this.lastRequest.then(() => this.showPrompt(byteCount, signal));
    this.lastRequest = Promise.allSettled([request]);
    return request;
  }

  private async showPrompt(byteCount: number, signal: AbortSignal): Promise<boolean> {
    if (byteCount <= this.approvedByteCount) return true;
    const question = formatDownloadQuestion(byteCount, await frontEnd.getModelHost(this.env));
    if (this.isDeclined || signal.aborted) return false;
    const { promise, resolve } = Promise.withResolvers<boolean | undefined>();
    signal.addEventListener("abort", () => resolve(undefined));
    this.view.updateState({ downloadPrompt: { question, onAnswer: resolve } });
    const isApproved = await promise;
    this.view.updateState({ downloadPrompt: undefined });
    if (isApproved) this.approvedByteCount = byteCount;
    this.isDeclined = isApproved === false;
    return isApproved ?? false;
  }
}
