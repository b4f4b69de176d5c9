import { countLineBreaks, pickLocator } from "../locator.ts";
import { decodeStructure } from "../text/structure.ts";
import type { Passage } from "../types.ts";
import type { Citation } from "./types.ts";

/** Returns the quoted text of the first cell in `quote`, if `quote` starts in a table row. */
function findCellText(passage: Passage, quote: string): string | undefined {
  const start = passage.text.indexOf(quote);
  const end = start + quote.length;
  const block = decodeStructure(passage).find((range) => range.start <= start && start < range.end);
  const cell = block?.cells.find((range) => range.end > start && range.start < end);
  return cell && passage.text.slice(Math.max(start, cell.start), Math.min(end, cell.end));
}

function findQuotedRows({ row, text }: Passage, quote: string): Pick<Citation, "row" | "lastRow"> {
  if (!row) return {};
  const firstRow = row + countLineBreaks(text.slice(0, Math.max(0, text.indexOf(quote))));
  const lastRow = firstRow + countLineBreaks(quote);
  return { row: firstRow, ...(lastRow > firstRow && { lastRow }) };
}

/** `text` is a substring of `passage.text`. */
export function createCitation({ passage, text }: { passage: Passage; text: string }): Citation {
  const { id, source, heading } = passage;
  return {
    passageId: id,
    source,
    heading,
    ...pickLocator(passage),
    ...findQuotedRows(passage, text),
    quote: text,
    cellText: findCellText(passage, text),
  };
}
