import { formatReason, type Reason } from "../reasons.ts";

export const MB = 1024 * 1024;

export const MAX_HTML_BYTES = 5 * MB;
export const MAX_DOWNLOAD_BYTES = 30 * MB;
export const MAX_FILE_BYTES = 100 * MB;
export const MAX_UNPACKED_BYTES = 100 * MB;
/** Worksheets are streamed, and their XML is about ten times as large as their text. */
export const MAX_UNPACKED_WORKBOOK_BYTES = 300 * MB;
/** Bounds the passages of a file, in which headers and merged cells are repeated for each row. */
export const MAX_TEXT_CHARS = 300_000_000;
export const MAX_ATTACHMENTS = 100;
export const MAX_ZIP_ENTRIES = 10_000;
export const FETCH_TIMEOUT_MS = 15_000;
export const WEB_EXTRACT_TIMEOUT_MS = 20_000;
export const FILE_EXTRACT_TIMEOUT_MS = 180_000;

/** A page or file that cannot be read. `message` is the formatted `reason`. */
export class ExtractionError extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, options?: ErrorOptions) {
    super(formatReason(reason), options);
    this.reason = reason;
  }
}

export const createTooLargeError = (maxBytes: number): ExtractionError =>
  new ExtractionError({ code: "too_large", params: { megabytes: maxBytes / MB } });
