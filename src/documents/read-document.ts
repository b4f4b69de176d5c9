import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { getErrorMessage } from "../errors.ts";
import type { Page } from "../types.ts";
import type { LocalFile } from "./directory-listing.ts";
import type { Extractor } from "./extractor.ts";
import { toFileUrl } from "./file-path.ts";
import { createTooLargeError, ExtractionError, FILE_EXTRACT_TIMEOUT_MS, MAX_FILE_BYTES } from "./limits.ts";

export const listMissingPaths = (paths: string[]): string[] => paths.filter((path) => !existsSync(path));

/** Reads and parses a local file. Throws an `ExtractionError` if it is unreadable or has no text. */
export async function readDocument(
  { rawPath, size, contentType }: LocalFile,
  title: string,
  extractor: Extractor,
  signal: AbortSignal,
): Promise<Page> {
  if (size > MAX_FILE_BYTES) throw createTooLargeError(MAX_FILE_BYTES);
  if (size === 0) throw new ExtractionError({ code: "empty" });
  const content = await readFile(rawPath).catch((cause) => {
    throw new ExtractionError({ code: "system_error", params: { detail: getErrorMessage(cause) } }, { cause });
  });
  const job = { url: toFileUrl(rawPath), title, content, contentType, isFile: true };
  const page = await extractor.extract(job, FILE_EXTRACT_TIMEOUT_MS, signal);
  if (page.blocks.length === 0) throw new ExtractionError({ code: "empty" });
  return page;
}
