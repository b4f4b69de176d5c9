import Papa from "papaparse";
import { decodeText } from "../../text/decode.ts";
import { ExtractionError } from "../limits.ts";
import type { ParsedDocument } from "./parser.ts";
import { createSheetBlocks } from "./sheet-blocks.ts";
import type { SheetRow } from "./sheet-headers.ts";

/** In order of preference: a file with another delimiter often has commas in its values. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_CHARS = 32_768;
const BATCH_CHARS = 32_768;
const SAMPLE_ROWS = 100;

/** Selects the delimiter that splits the most rows. Papa Parse's own guess is misled by titles and remarks. */
function detectDelimiter(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARS);
  const scores = DELIMITERS.map((delimiter) => {
    if (!sample.includes(delimiter)) return 0;
    const { data, errors } = Papa.parse<string[]>(sample, { delimiter, preview: SAMPLE_ROWS, skipEmptyLines: true });
    const splitRows = data.filter((row) => row.length > 1);
    const rowCounts = [...Map.groupBy(splitRows, (row) => row.length).values()].map((rows) => rows.length);
    const hasInvalidQuotes = errors.some(({ code }) => code === "InvalidQuotes");
    return (splitRows.length + Math.max(0, ...rowCounts)) / data.length / (hasInvalidQuotes ? 2 : 1);
  });
  const maxScore = Math.max(...scores);
  return (maxScore > 0 && DELIMITERS[scores.indexOf(maxScore)]) || ",";
}

const findRowStart = (text: string, delimiter: string, rowIndex: number): number =>
  rowIndex && Papa.parse(text, { delimiter, newline: "\n", preview: rowIndex }).meta.cursor;

/** Parses whole lines in batches, so that the rows of a large file are never all in memory. */
function* readRows(text: string, delimiter: string): Generator<SheetRow, void> {
  let [start, batchChars, rowNumber] = [0, BATCH_CHARS, 0];
  while (start < text.length) {
    const lineEnd = text.indexOf("\n", start + batchChars);
    const end = lineEnd < 0 ? text.length : lineEnd;
    const batch = text.slice(start, end);
    const { data, errors } = Papa.parse<string[]>(batch, { delimiter, newline: "\n" });
    const unclosedQuoteError = errors.find(({ code }) => code === "MissingQuotes");
    if (unclosedQuoteError && lineEnd < 0)
      throw new ExtractionError({
        code: "unclosed_quote",
        params: { row: rowNumber + (unclosedQuoteError.row ?? 0) + 1 },
      });
    // The row with an unclosed quote is parsed again, in a longer batch.
    batchChars = unclosedQuoteError ? 2 * batchChars : BATCH_CHARS;
    if (unclosedQuoteError) data.pop();
    start = unclosedQuoteError ? start + findRowStart(batch, delimiter, data.length) : end + 1;
    for (const values of data) {
      rowNumber++;
      for (let column = 0; column < values.length; column++) values[column] = (values[column] as string).trim();
      if (values.some(Boolean)) yield { rowNumber, values };
    }
  }
}

export function parseCsv(bytes: Uint8Array): ParsedDocument {
  const text = decodeText(bytes).replace(/\r\r?\n|\r/g, "\n");
  const [declaration = "", declaredDelimiter] = /^"?sep=(.)"?\n/.exec(text) ?? [];
  const body = text.slice(declaration.length);
  return { blocks: createSheetBlocks(readRows(body, declaredDelimiter ?? detectDelimiter(body))) };
}
