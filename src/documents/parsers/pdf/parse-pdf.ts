import { formatReason, type Reason } from "../../../reasons.ts";
import { ExtractionError } from "../../limits.ts";
import { findTesseract } from "../../ocr-context.ts";
import type { ParsedDocument, ParserContext } from "../parser.ts";
import { generateBlocks, type PageLayout } from "./document-blocks.ts";
import { getShare } from "./geometry.ts";
import type { PageElement } from "./page-layout.ts";
import { openDocument, type Pdfium } from "./pdfium.ts";
import { readPage } from "./read-page.ts";
import { recognizePages } from "./scanned-pages.ts";

const getText = (element: PageElement): string =>
  element.type === "paragraph"
    ? element.text
    : element.rows
        .flat()
        .map(({ text }) => text)
        .join(" ");

const countCharacters = ({ elements }: PageLayout): number => elements.map(getText).join("").length;

/**
 * Replaces the pages that OCR reads better. After a failure the other pages are kept, if they are worth indexing,
 * and the result says what was not read.
 */
async function applyOcr(
  pdfium: Pdfium,
  document: number,
  pages: PageLayout[],
  pageNumbers: number[],
  isFile: boolean,
): Promise<Reason | undefined> {
  let unreadCount = pageNumbers.length;
  try {
    for await (const recognizedPage of recognizePages(pdfium, document, pageNumbers)) {
      unreadCount--;
      const index = (recognizedPage.locator.pdfPage ?? 0) - 1;
      // A title over a background picture is recognized too, and the original text is the more exact.
      if (countCharacters(recognizedPage) > 1.2 * countCharacters(pages[index] as PageLayout))
        pages[index] = recognizedPage;
    }
  } catch (error) {
    // The same text on every scanned page, apart from its number, is a stamp.
    const texts = new Set(pages.map(({ elements }) => elements.map(getText).join().replace(/\d+/g, "")));
    const hasOnlyStamps = pageNumbers.length === pages.length && texts.size === 1;
    const emptyShare = getShare(pages, ({ elements }) => elements.length === 0);
    // Installing tesseract reindexes the file, but nothing else would complete a file that is mostly unread.
    const isMostlyUnread = emptyShare > 0.5 && isFile && findTesseract() !== undefined;
    if (!(error instanceof ExtractionError) || hasOnlyStamps || emptyShare === 1 || isMostlyUnread) throw error;
    return { code: "unread_pages", params: { count: unreadCount, detail: formatReason(error.reason) } };
  }
  return undefined;
}

async function readPages(
  pdfium: Pdfium,
  document: number,
  isFile: boolean,
): Promise<{ pages: PageLayout[]; problem?: Reason }> {
  const { native } = pdfium;
  const formInfo = native.FPDF_GetFormType(document) ? native.PDFiumExt_OpenFormFillInfo() : 0;
  const form = formInfo && native.PDFiumExt_InitFormFillEnvironment(document, formInfo);
  const pages: PageLayout[] = [];
  const scannedPageNumbers: number[] = [];
  for (let pdfPage = 1, pageCount = native.FPDF_GetPageCount(document); pdfPage <= pageCount; pdfPage++) {
    const page = native.FPDF_LoadPage(document, pdfPage - 1);
    if (!page) throw new Error(`page ${pdfPage} cannot be loaded`);
    const { elements, needsOcr, hasOcrLayer } = readPage(pdfium, page, form);
    native.FPDF_ClosePage(page);
    pages.push({ locator: { pdfPage, ...(hasOcrLayer && { isOcr: true }) }, elements });
    if (needsOcr) scannedPageNumbers.push(pdfPage);
  }
  if (formInfo) {
    native.PDFiumExt_ExitFormFillEnvironment(form);
    native.PDFiumExt_CloseFormFillInfo(formInfo);
  }
  if (scannedPageNumbers.length === 0) return { pages };
  return { pages, problem: await applyOcr(pdfium, document, pages, scannedPageNumbers, isFile) };
}

export async function parsePdf(
  bytes: Uint8Array,
  _contentType?: string,
  context?: ParserContext,
): Promise<ParsedDocument> {
  const { pages, problem } = await openDocument(bytes, (pdfium, document) =>
    readPages(pdfium, document, context?.isFile ?? true),
  );
  if (pages.every(({ elements }) => elements.length === 0)) throw new ExtractionError({ code: "empty" });
  return { blocks: generateBlocks(pages), problem };
}
