import { DossierError, getErrorMessage, redactSecret } from "../errors.ts";
import { ContextOverflowError, HttpError, RateLimitError, RetryableModelError } from "./errors.ts";
import { type DetectedModel, formatInstallCommand } from "./find-model.ts";
import { extractErrorMessage } from "./http.ts";

export const isContextOverflow = (errorText: string): boolean =>
  /exceed_context|context (size|length|window)|n_ctx|tokens to keep/i.test(errorText);

/** Maps a failed chat request to the error class that tells ReliableModel whether to refit, retry, wait or fail. */
export function classifyServerError(
  error: unknown,
  { server, model }: DetectedModel,
  apiKey: string | undefined,
): Error {
  if (error instanceof DossierError) return error;
  const { status, retryAfterMs }: Partial<HttpError> = error instanceof HttpError ? error : {};
  const errorText = redactSecret(getErrorMessage(error), apiKey);
  const reason = extractErrorMessage(errorText);
  const serverLabel = `${server.kind} at ${server.baseUrl}`;
  if (status === 429 || (status === 503 && retryAfterMs !== undefined))
    return new RateLimitError(`HTTP ${status}: ${reason}`, retryAfterMs);
  if (isContextOverflow(errorText)) {
    const contextTokens = /(?:n_ctx\W+|context (?:size|length|window)(?: is| of only| of)?\W+)(\d{3,})/i.exec(
      errorText,
    )?.[1];
    const promptTokens = /(?:n_prompt_tokens|n_keep)\W+(\d+)/.exec(errorText)?.[1];
    return new ContextOverflowError(
      contextTokens ? Number(contextTokens) : undefined,
      promptTokens ? Number(promptTokens) : undefined,
    );
  }
  if (/ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH/.test(errorText)) {
    return new DossierError("model_unreachable", `${serverLabel} stopped answering.`, "Start it again.");
  }
  if (status === 401 || status === 403)
    return new DossierError("model_failed", `${serverLabel} rejected the key.`, "Set DOSSIER_API_KEY.");
  // The cause holds the redacted text of the server, without the model name and URL that the message adds.
  const options = { cause: reason };
  if (status === 404) {
    return new DossierError(
      "model_failed",
      `${serverLabel} does not have ${model.id}: ${reason}.`,
      `${formatInstallCommand(server.kind, model.id)}.`,
      options,
    );
  }
  return !status || status >= 500
    ? new RetryableModelError(reason)
    : new DossierError("model_failed", `${serverLabel} refused the request: ${reason}.`, "", options);
}
