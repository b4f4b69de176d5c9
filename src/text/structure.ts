import { BLOCK_KINDS, type BlockKind, type Cell, type Chunk } from "../types.ts";
import { HEADER_SEPARATOR } from "./table-row.ts";

/** Offsets into a text. `end` is exclusive. */
export interface TextRange {
  start: number;
  end: number;
}

/** The range of a cell's value. A header of `headerLength` characters and `HEADER_SEPARATOR` precede it. */
export interface CellRange extends TextRange {
  headerLength: number;
}

/** The range of a chunk's text that comes from one list item, table row or code block. */
export interface BlockRange<RowCell = CellRange> extends TextRange {
  kind: BlockKind;
  cells: RowCell[];
}

/** Avoids NUL, which ends a string in SQLite's functions. */
const CHAR_CODE_OFFSET = 1;

/**
 * Encodes each number as one character, and each offset relative to the previous one, so most take one byte.
 * Stored format, per block: kind, start, cell count, (header length, start, end) per cell, end.
 */
export function encodeStructure(blocks: BlockRange[]): string {
  const charCodes: number[] = [];
  let previousOffset = 0;
  const writeNumber = (value: number): number => charCodes.push(value + CHAR_CODE_OFFSET);
  const writeOffset = (offset: number): void => {
    writeNumber(offset - previousOffset);
    previousOffset = offset;
  };
  for (const { kind, start, end, cells } of blocks) {
    writeNumber(BLOCK_KINDS.indexOf(kind));
    writeOffset(start);
    writeNumber(cells.length);
    for (const cell of cells) {
      writeNumber(cell.headerLength);
      writeOffset(cell.start);
      writeOffset(cell.end);
    }
    writeOffset(end);
  }
  return String.fromCharCode(...charCodes);
}

/** Returns the list items, table rows and code blocks of a chunk. All other text is from paragraphs. */
export function decodeStructure({ text, structure = "" }: Chunk): BlockRange<Cell & TextRange>[] {
  let [index, offset] = [0, 0];
  const readNumber = (): number => structure.charCodeAt(index++) - CHAR_CODE_OFFSET;
  const readOffset = (): number => (offset += readNumber());
  const readCell = (): Cell & TextRange => {
    const [headerLength, start, end] = [readNumber(), readOffset(), readOffset()];
    const headerEnd = start - HEADER_SEPARATOR.length;
    const header = headerLength > 0 ? text.slice(headerEnd - headerLength, headerEnd) : undefined;
    return { header, value: text.slice(start, end), start, end };
  };
  const blocks: BlockRange<Cell & TextRange>[] = [];
  while (index < structure.length) {
    const [kind = "paragraph", start] = [BLOCK_KINDS[readNumber()], readOffset()];
    const cells = Array.from({ length: readNumber() }, readCell);
    blocks.push({ kind, start, end: readOffset(), cells });
  }
  return blocks;
}
