/** The prompt exceeds the context. The token counts are set if the server reported them. */
export class ContextOverflowError extends Error {
  readonly contextTokens?: number;
  readonly promptTokens?: number;

  constructor(contextTokens?: number, promptTokens?: number) {
    super("the prompt is longer than the model's context");
    this.contextTokens = contextTokens;
    this.promptTokens = promptTokens;
  }
}

/** A transient failure; the request is retried. */
export class RetryableModelError extends Error {}

/** The server asked the client to retry later. `retryAfterMs` is absent without a valid Retry-After header. */
export class RateLimitError extends Error {
  readonly retryAfterMs?: number;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

/** A response that is not a reply stream. The message is the response body. */
export class HttpError extends Error {
  readonly status: number;
  readonly retryAfterMs?: number;

  constructor(status: number, body: string, retryAfterMs?: number) {
    super(body.trim() || `HTTP ${status}`);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}
