import { assemblePdf, formatPdfString } from "../../bench/harness/pdf.ts";
import { renderPage } from "../../src/documents/parsers/pdf/ocr.ts";
import { parsePdf } from "../../src/documents/parsers/pdf/parse-pdf.ts";
import { openDocument } from "../../src/documents/parsers/pdf/pdfium.ts";

export const PROSE_LINES = [
  "The river authority met in the spring to",
  "review the state of the banks and agreed",
  "that the work should begin before the",
  "autumn floods arrive in the lower valley",
  "and reach the meadows east of the town",
  "that nobody has measured for many years.",
];

/** `y` is the distance of the baseline from the top of the page. */
export const drawText = (x, y, text, { size = 10, isBold = false } = {}) =>
  `BT /F${isBold ? 2 : 1} ${size} Tf ${x} ${792 - y} Td ${formatPdfString(text)} Tj ET\n`;

export const drawLines = (x, y, lines) => lines.map((line, index) => drawText(x, y + 12 * index, line)).join("");

export const drawRule = (x1, y1, x2, y2) => `${x1} ${792 - y1} m ${x2} ${792 - y2} l S\n`;

/** Draws a line in which `^{text}` is a superscript and `_{text}` a subscript. */
export function drawScripts(y, markup, size = 10) {
  const operations = markup.split(/([\^_]\{.*?\})/).map((part) => {
    const rise = { "^{": 0.35, "_{": -0.2 }[part.slice(0, 2)];
    const text = formatPdfString(rise ? part.slice(2, -1) : part);
    return `/F1 ${rise ? 0.7 * size : size} Tf ${(rise ?? 0) * size} Ts ${text} Tj`;
  });
  return `BT 50 ${792 - y} Td ${operations.join(" ")} ET\n`;
}

/** Draws `rows` with one column at each of `columnLefts`. A line break in a cell wraps it. */
export function drawTable(top, columnLefts, rows, { isHeaderBold = false } = {}) {
  let y = top;
  return rows
    .map((row, rowIndex) => {
      const cells = row.map((cell) => cell.split("\n"));
      const style = { isBold: isHeaderBold && rowIndex === 0 };
      const content = cells.flatMap((lines, column) =>
        lines.map((line, index) => drawText(columnLefts[column], y + 12 * index, line, style)),
      );
      y += 6 + 12 * Math.max(...cells.map((lines) => lines.length));
      return content.join("");
    })
    .join("");
}

export const buildDrawnPdf = (pages, options) =>
  assemblePdf(
    pages.map((page) => (typeof page === "string" ? { content: page } : page)),
    options,
  );

export const readBlocks = async (pages, options) => [...(await parsePdf(buildDrawnPdf(pages, options))).blocks];
export const readTexts = async (pages, options) => (await readBlocks(pages, options)).map(({ text }) => text);

/** Returns a content stream that draws `content` as one image, as a scanner does. */
export async function scanContent(content) {
  const { bytes } = await openDocument(buildDrawnPdf([content]), async (pdfium, document) =>
    renderPage(pdfium, document, 0),
  );
  const [header, width, height] = /^P5\n(\d+) (\d+)\n255\n/.exec(bytes.toString("latin1", 0, 30));
  const pixels = bytes.toString("latin1", header.length);
  return `q 612 0 0 792 0 0 cm BI /W ${width} /H ${height} /BPC 8 /CS /G ID ${pixels}\nEI Q\n`;
}
