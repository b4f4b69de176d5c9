import { getErrorMessage } from "../../../errors.ts";
import { ExtractionError } from "../../limits.ts";
import { FILE_OCR_TIMEOUT_MS, findTesseract, ocrContext } from "../../ocr-context.ts";
import type { PageLayout } from "./document-blocks.ts";
import { buildFragments, CELL_GAPS } from "./fragments.ts";
import { type RecognizedText, recognizeText, renderPage, selectLanguages } from "./ocr.ts";
import { layOutPage } from "./page-layout.ts";
import type { Pdfium } from "./pdfium.ts";
import { NO_RULES } from "./read-page.ts";

const MAX_OCR_PAGES = 200;
const PAGE_TIMEOUT_MS = 60_000;
const INSTALL_HINT =
  "install tesseract to read it (apt install tesseract-ocr, brew install tesseract, or winget install UB-Mannheim.TesseractOCR)";

/** The indexer reads a file again after a `system_error`, since its cause is outside the file. */
const createOcrError = (detail: string, cause?: unknown): ExtractionError =>
  new ExtractionError({ code: "system_error", params: { detail: `scanned: ${detail}` } }, { cause });

/** Yields the recognized text of each of `pageNumbers`. Throws an `ExtractionError` if OCR is unavailable or past a limit. */
export async function* recognizePages(
  pdfium: Pdfium,
  document: number,
  pageNumbers: number[],
): AsyncGenerator<PageLayout, void> {
  const executable = findTesseract();
  if (!executable) throw createOcrError(`it has no text layer, so ${INSTALL_HINT}`);
  if (pageNumbers.length > MAX_OCR_PAGES)
    throw createOcrError(`${pageNumbers.length} pages need OCR, more than the limit of ${MAX_OCR_PAGES}`);
  const { timeoutMs = FILE_OCR_TIMEOUT_MS } = ocrContext.getStore() ?? {};
  const deadline = performance.now() + timeoutMs;
  const getTimeout = (): number => Math.min(PAGE_TIMEOUT_MS, deadline - performance.now());
  const throwOcrError = (error: Error & { killed?: boolean; stderr?: string }): never => {
    if (!error.killed)
      throw createOcrError(
        `tesseract failed (${(error.stderr?.trim() || getErrorMessage(error)).slice(0, 100)})`,
        error,
      );
    throw createOcrError(
      `OCR exceeded the limit of ${PAGE_TIMEOUT_MS / 1000} s a page or ${timeoutMs / 1000} s in total`,
    );
  };
  const languages = await selectLanguages(executable, getTimeout()).catch(throwOcrError);
  for (const pdfPage of pageNumbers) {
    const recognizePage = (quarterTurns: number): Promise<RecognizedText> =>
      recognizeText(executable, renderPage(pdfium, document, pdfPage - 1, quarterTurns), languages, getTimeout()).catch(
        throwOcrError,
      );
    const firstResult = await recognizePage(0);
    // The word boxes of rotated text are too inexact for tables.
    const quarterTurns = (Math.round(firstResult.angle / 90) + 4) % 4;
    const { spans } = quarterTurns ? await recognizePage(quarterTurns) : firstResult;
    yield {
      locator: { pdfPage, isOcr: true },
      elements: layOutPage(buildFragments(spans, NO_RULES, CELL_GAPS.ocr), NO_RULES),
    };
  }
}
