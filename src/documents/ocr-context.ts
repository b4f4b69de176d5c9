import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

export const FILE_OCR_TIMEOUT_MS = 900_000;
/** Leaves time for the text pages within the timeout of a downloaded document. */
export const WEB_OCR_TIMEOUT_MS = 12_000;

/** The settings of the extraction job that runs OCR. */
export interface OcrContext {
  /** The time limit for all pages of the document. */
  timeoutMs: number;
  /** Receives the ID of each OCR process when it starts, and undefined when it ends. */
  onProcessChange?(pid: number | undefined): void;
}

export const ocrContext = new AsyncLocalStorage<OcrContext>();

/** Returns the path of the tesseract executable. Relative entries of PATH are ignored. */
export const findTesseract = (): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, process.platform === "win32" ? "tesseract.exe" : "tesseract"))
    .find((path) => isAbsolute(path) && existsSync(path));
