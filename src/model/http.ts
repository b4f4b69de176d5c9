import { toSingleLine, truncateText } from "../text/sanitize.ts";

const MAX_BODY_BYTES = 16 * 2 ** 20;

export const buildHeaders = (apiKey: string | undefined): Record<string, string> => ({
  "content-type": "application/json",
  ...(apiKey && { authorization: `Bearer ${apiKey}` }),
});

/** Returns the text received before the body ended, failed, was aborted or exceeded MAX_BODY_BYTES. */
export async function readBodyText(body: AsyncIterable<Uint8Array> | null): Promise<string> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  try {
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      byteCount += chunk.length;
      if (byteCount > MAX_BODY_BYTES) break;
    }
  } catch {
    // A partial error body still names the cause.
  }
  return Buffer.concat(chunks).toString();
}

/** Returns the message field of a JSON error body, or else the body, as one line. */
export const extractErrorMessage = (body: string): string =>
  truncateText(toSingleLine(/"(?:message|error)"\s*:\s*"((?:[^"\\]|\\.)+)"/.exec(body)?.[1] ?? body), 300);
