import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";

export interface Tracer {
  handler: BaseCallbackHandler;
  flush(): Promise<void>;
  flushTimeoutMs?: number;
  formatFlushError(error: unknown): string;
}
