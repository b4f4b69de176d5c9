import { Agent, fetch } from "undici";
import { parseRetryAfterMs } from "../retry.ts";
import { HttpError } from "./errors.ts";
import { buildHeaders, readBodyText } from "./http.ts";

const ERROR_BODY_TIMEOUT_MS = 5000;

/** Posts chat requests with Dossier's headers only, so no header that a client library adds reaches the server. */
export class ChatTransport {
  private readonly apiKey?: string;
  // Prompt processing on a slow machine can exceed fetch's 300 s defaults. readStream enforces the timeouts instead.
  private readonly dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

  constructor(apiKey: string | undefined) {
    this.apiKey = apiKey;
  }

  /** Throws HttpError for any response but a stream, including a JSON error with status 200. */
  async postRequest(url: string, body: string, signal: AbortSignal): Promise<Response> {
    const bodyController = new AbortController();
    const response = await fetch(url, {
      method: "POST",
      body,
      signal: AbortSignal.any([signal, bodyController.signal]),
      headers: buildHeaders(this.apiKey),
      dispatcher: this.dispatcher,
    });
    const isJson = /[/+]json/.test(response.headers.get("content-type") ?? "");
    if (response.ok && !isJson) return response as unknown as Response;
    const timer = setTimeout(() => bodyController.abort(), ERROR_BODY_TIMEOUT_MS);
    const errorBody = await readBodyText(response.body);
    clearTimeout(timer);
    throw new HttpError(response.status, errorBody, parseRetryAfterMs(response.headers.get("retry-after")));
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }
}
