import { type BlockRange, type CellRange, encodeStructure } from "../text/structure.ts";
import { HEADER_SEPARATOR } from "../text/table-row.ts";
import type { BlockKind, Chunk } from "../types.ts";

export interface Sentence {
  text: string;
  kind: BlockKind;
  isBlockStart: boolean;
  /** The length of `text`, weighted by script. */
  size: number;
  /** For a table row, the ranges of its cells and the offset of the sentence within the row. */
  rowCells?: CellRange[];
  rowOffset: number;
}

/** Concatenates sentences into one chunk, and records the ranges of their blocks and cells. */
export class ChunkBuilder {
  readonly chunk: Chunk;
  size = 0;
  /** Reading it from `chunk.text` would flatten the concatenated string for each sentence. */
  private lastCharacter = "";
  private readonly blocks: BlockRange[] = [];

  constructor(emptyChunk: Chunk) {
    this.chunk = emptyChunk;
  }

  appendSentence({ text, size, kind, isBlockStart, rowCells = [], rowOffset }: Sentence): void {
    const { chunk, blocks } = this;
    const isContinuation = chunk.text !== "" && !isBlockStart;
    const separator = isContinuation ? (/[。！？」』]/.test(this.lastCharacter) ? "" : " ") : chunk.text && "\n";
    const offset = chunk.text.length + separator.length;
    chunk.text += separator + text;
    this.size += separator.length + size;
    this.lastCharacter = text.slice(-1);
    if (kind === "paragraph") return;
    if (!isContinuation) blocks.push({ kind, start: offset, end: offset, cells: [] });
    const block = blocks.at(-1) as BlockRange;
    block.end = chunk.text.length;
    for (const cell of rowCells) {
      const start = offset + Math.max(0, cell.start - rowOffset);
      const end = Math.min(block.end, offset + cell.end - rowOffset);
      if (start >= end) continue;
      const previousCell = block.cells.at(-1);
      // A cell that is split across chunks has its header in the first chunk only.
      const hasHeader = cell.start >= rowOffset && start - HEADER_SEPARATOR.length - cell.headerLength >= block.start;
      if (cell.start < rowOffset && previousCell) previousCell.end = end;
      else block.cells.push({ start, end, headerLength: hasHeader ? cell.headerLength : 0 });
    }
  }

  buildChunk(): Chunk {
    if (this.blocks.length > 0) this.chunk.structure = encodeStructure(this.blocks);
    return this.chunk;
  }
}
