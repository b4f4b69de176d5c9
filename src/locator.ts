import type { Locator } from "./types.ts";

/** Copies the locator fields that are set. */
export const pickLocator = ({ pdfPage, slide, sheet, row, chapter, isOcr }: Locator): Locator => ({
  ...(pdfPage && { pdfPage }),
  ...(slide && { slide }),
  ...(sheet && { sheet }),
  ...(row && { row }),
  ...(chapter && { chapter }),
  ...(isOcr && { isOcr }),
});

export const countLineBreaks = (text: string): number => text.split("\n").length - 1;

/**
 * Whether text from `block` may be appended to `chunk`. The lines of a chunk are consecutive rows,
 * so that the row of a quotation follows from its line.
 */
export const continuesLocator = (chunk: Locator & { text: string }, block: Locator, isNewLine: boolean): boolean =>
  chunk.pdfPage === block.pdfPage &&
  chunk.slide === block.slide &&
  chunk.sheet === block.sheet &&
  (chunk.chapter ?? "") === (block.chapter ?? "") &&
  !chunk.isOcr === !block.isOcr &&
  block.row === (chunk.row && chunk.row + countLineBreaks(chunk.text) + Number(isNewLine));
