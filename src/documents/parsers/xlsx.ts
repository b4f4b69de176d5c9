import type { Block } from "../../types.ts";
import { MAX_UNPACKED_WORKBOOK_BYTES } from "../limits.ts";
import { OfficePackage, rejectOleFile } from "./office-package.ts";
import type { ParsedDocument } from "./parser.ts";
import { createSheetBlocks } from "./sheet-blocks.ts";
import type { SheetRow } from "./sheet-headers.ts";
import { CellFormatter } from "./xlsx-cells.ts";
import { decodeXml, listChildren, listDescendants } from "./xml.ts";

const MAX_COLUMNS = 16_384;
const MERGED_RANGE = /<(?:\w+:)?mergeCell\s+ref\s*=\s*["']([A-Z]+)(\d+):([A-Z]+)(\d+)["']/g;
const MAX_TAG_CHARS = 200;

interface MergedRange {
  firstColumn: number;
  lastColumn: number;
  lastRow: number;
  value?: string;
}

/** Returns the index of the column of a reference such as "AB12", starting at 0. */
function parseColumn(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    column = column * 26 + reference.charCodeAt(index) - 64;
  if (column < 1 || column > MAX_COLUMNS) throw new Error(`cell reference ${reference} is invalid`);
  return column - 1;
}

/** Maps each row number to the ranges that start there. They follow the rows, so a quick first pass finds them. */
function readMergedRanges(chunks: Iterable<string>): Map<number, MergedRange[]> {
  const ranges = new Map<number, MergedRange[]>();
  let remainder = "";
  for (const chunk of chunks) {
    const text = remainder + chunk;
    let end = text.length - MAX_TAG_CHARS;
    for (const match of text.includes("mergeCell") ? text.matchAll(MERGED_RANGE) : []) {
      const [tag, firstColumn = "", firstRow, lastColumn = "", lastRow] = match;
      const range = {
        firstColumn: parseColumn(firstColumn),
        lastColumn: parseColumn(lastColumn),
        lastRow: Number(lastRow),
      };
      ranges.getOrInsert(Number(firstRow), []).push(range);
      end = Math.max(end, match.index + tag.length);
    }
    remainder = text.slice(Math.max(0, end));
  }
  return ranges;
}

function* readRows(
  archive: OfficePackage,
  path: string,
  formatter: CellFormatter,
  rangesByRow: Map<number, MergedRange[]>,
): Generator<SheetRow, void> {
  let openRanges: MergedRange[] = [];
  let rowNumber = 0;
  for (const element of archive.streamPart(path, "row")) {
    rowNumber = Number(element.attributes.r) || rowNumber + 1;
    const row: SheetRow = { rowNumber, values: [], isBold: true };
    const { values } = row;
    const setValue = (column: number, value: string): void => {
      while (values.length < column) values.push("");
      values[column] = value;
    };
    let column = -1;
    for (const cell of listChildren(element, "c")) {
      column = cell.attributes.r ? parseColumn(cell.attributes.r) : column + 1;
      const value = formatter.formatCell(cell).trim();
      if (!value) continue;
      // A row is one line of its passage.
      setValue(column, value.replace(/\s{2,}|[\r\n]/g, " "));
      row.isBold &&= formatter.getStyle(cell).isBold;
    }
    openRanges = [...openRanges.filter(({ lastRow }) => lastRow >= rowNumber), ...(rangesByRow.get(rowNumber) ?? [])];
    if (values.length === 0) continue;
    for (const range of openRanges) {
      range.value ??= values[range.firstColumn] ?? "";
      setValue(range.firstColumn, range.value);
      if (range.lastColumn <= range.firstColumn) continue;
      values.fill("", range.firstColumn + 1, range.lastColumn + 1);
      row.mergedColumns ??= new Map();
      row.mergedColumns.set(range.firstColumn, range.lastColumn);
    }
    if (values.some(Boolean)) yield row;
  }
}

function* readSheets(bytes: Uint8Array): Generator<Block, void> {
  const archive = new OfficePackage(bytes, MAX_UNPACKED_WORKBOOK_BYTES);
  // The first pass over each sheet has its own count of unpacked bytes.
  const firstPassArchive = new OfficePackage(bytes, MAX_UNPACKED_WORKBOOK_BYTES);
  const workbookPath = archive.findMainPart("xl/workbook.xml");
  const [workbook] = archive.streamPart(workbookPath, "workbook");
  const relationships = archive.listRelationships(workbookPath);
  const formatter = new CellFormatter(archive, workbook, relationships);
  for (const { attributes } of listDescendants(workbook, "sheet")) {
    const { path, type } = relationships.find(({ id }) => id === attributes.id) ?? {};
    if (!path) throw new Error(`sheet ${attributes.name} is missing`);
    if (type !== "worksheet") continue;
    const ranges = readMergedRanges(decodeXml(firstPassArchive.readChunks(path)));
    yield* createSheetBlocks(readRows(archive, path, formatter, ranges), attributes.name ?? "");
  }
}

export function parseXlsx(bytes: Uint8Array): ParsedDocument {
  rejectOleFile(bytes, ".xls");
  return { blocks: readSheets(bytes) };
}
