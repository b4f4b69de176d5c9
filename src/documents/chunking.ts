import { continuesLocator, pickLocator } from "../locator.ts";
import { stripControlCharacters, toSingleLine, truncateText } from "../text/sanitize.ts";
import { splitSentences } from "../text/sentences.ts";
import type { CellRange } from "../text/structure.ts";
import { CELL_SEPARATOR, formatCell, HEADER_SEPARATOR } from "../text/table-row.ts";
import { findVerbatim, formatCodeBlock, stripCodeDelimiters } from "../text/verbatim.ts";
import type { Block, Cell, Chunk, HeadingPath } from "../types.ts";
import { ChunkBuilder } from "./chunk-builder.ts";
import { PATH_SEPARATOR } from "./parsers/heading-stack.ts";
import { splitAtBoundaries } from "./segments.ts";

const TARGET_CHARS = 300;
const MAX_CHARS = 640;
const SHORT_CHARS = 120;
const MAX_HEADING_CHARS = 120;
const MAX_PARENT_HEADING_CHARS = 80;
const LIST_NUMBER = /(^|› )([\d.]{1,12}|[a-z]|[ivxlc]{1,7})\.$/i;

/** Returns the length of `text`, counting each CJK character as three for its higher information density. */
const measureText = (text: string): number =>
  text.length + 2 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);

function splitLongSentence(sentence: string): string[] {
  const size = measureText(sentence);
  if (size <= MAX_CHARS) return [sentence];
  const maxChars = Math.ceil((sentence.length * TARGET_CHARS * 1.5) / size);
  return (
    sentence
      .match(new RegExp(`\\S.{0,${maxChars}}(?:$|[\\s，；、])|\\S.{0,${maxChars}}`, "gu"))
      ?.map((piece) => piece.trim()) ?? []
  );
}

const CODE_CHUNK = new RegExp(`.{1,${MAX_CHARS}}$|.{1,${MAX_CHARS}}\\n|.{1,${MAX_CHARS}}`, "gsu");

/** Yields each code block as separate blocks, split at line ends and individually fenced. */
function* separateCodeBlocks(blocks: Iterable<Block>): Generator<Block & { isFenced?: boolean }, void> {
  for (const block of blocks) {
    let offset = 0;
    // Cells are located from the start of the row, so text after a code block has none.
    const sliceBlock = (end?: number): Block => ({
      ...block,
      text: block.text.slice(offset, end),
      cells: offset ? undefined : block.cells,
    });
    for (const { kind, index, raw, content, language } of findVerbatim(block.text)) {
      if (kind !== "codeBlock") continue;
      yield sliceBlock(index);
      for (const [code] of stripControlCharacters(content).normalize("NFC").matchAll(CODE_CHUNK))
        yield {
          ...block,
          text: formatCodeBlock(code.trimEnd(), language),
          kind: "code",
          cells: undefined,
          isFenced: true,
        };
      offset = index + raw.length;
    }
    yield offset ? sliceBlock() : block;
  }
}

const normalizeText = (text: string): string => toSingleLine(text).normalize("NFC");

/** Joins the headings of a path. The first is omitted if it repeats `title`, which labels every passage. */
function formatHeadingPath({ heading, parentHeadings = [] }: HeadingPath, title: string): string {
  const path = [...parentHeadings, heading].map((text) => normalizeText(stripCodeDelimiters(text))).filter(Boolean);
  const [root = ""] = path;
  if (title === root || title.split(/ [-–—|·] /).includes(root)) path.shift();
  return path
    .map((text, index) => truncateText(text, index < path.length - 1 ? MAX_PARENT_HEADING_CHARS : MAX_HEADING_CHARS))
    .join(PATH_SEPARATOR);
}

/** Splits `text` into sentences. A list number such as "2." stays with the sentence that it precedes. */
function splitBlockText(text: string): string[] {
  const sentences: string[] = [];
  for (const sentence of splitSentences(text))
    sentences.push(LIST_NUMBER.test(sentences.at(-1)?.slice(-16) ?? "") ? `${sentences.pop()} ${sentence}` : sentence);
  return sentences.flatMap(splitLongSentence);
}

/** Returns the ranges of the leading `cells` that `text`, a normalized prefix of the block's text, contains. */
function locateCells(cells: Cell[], text: string, { kind, text: rowText }: Block): CellRange[] {
  const ranges: CellRange[] = [];
  const isUnchanged = kind !== "listItem" && text === rowText;
  let end = 0;
  for (const rawCell of cells) {
    const cell = isUnchanged
      ? rawCell
      : { header: normalizeText(rawCell.header ?? ""), value: normalizeText(rawCell.value) };
    // Most rows are unchanged by normalization, so their offsets follow from the lengths without a search.
    const start = isUnchanged ? end && end + CELL_SEPARATOR.length : text.indexOf(formatCell(cell), end);
    end = start + (cell.header ? cell.header.length + HEADER_SEPARATOR.length : 0) + cell.value.length;
    if (start < 0 || end > text.length) break;
    if (cell.value) ranges.push({ start: end - cell.value.length, end, headerLength: cell.header?.length ?? 0 });
  }
  return ranges;
}

/**
 * Yields chunks of a few whole sentences. Short blocks with the same heading and locator, such as table rows, are
 * merged. A chunk's `heading` is the whole path, so ranking, prompts, verification and citations all use it.
 */
export function* generatePassages(blocks: Iterable<Block>, title = ""): Generator<Chunk, void> {
  let builder: ChunkBuilder | undefined;
  let section: HeadingPath = { heading: "" };
  let heading = "";
  for (const block of separateCodeBlocks(blocks)) {
    if (block.heading !== section.heading || block.parentHeadings !== section.parentHeadings) {
      if (builder) yield builder.buildChunk();
      [builder, section, heading] = [undefined, block, formatHeadingPath(block, title)];
    }
    let isBlockStart = true;
    for (const segment of splitAtBoundaries(block.text)) {
      const text = normalizeText(segment);
      const rowCells = block.cells && isBlockStart ? locateCells(block.cells, text, block) : undefined;
      let sentenceEnd = 0;
      for (const sentence of block.isFenced ? [segment] : splitBlockText(text)) {
        const size = builder && continuesLocator(builder.chunk, block, isBlockStart) ? builder.size : Infinity;
        const sentenceSize = measureText(sentence);
        const isWithinLimit = size + sentenceSize <= (size < SHORT_CHARS ? MAX_CHARS : TARGET_CHARS);
        const shouldAppend = isWithinLimit && (!isBlockStart || size < SHORT_CHARS || measureText(text) < SHORT_CHARS);
        if (!builder || !shouldAppend) {
          if (builder) yield builder.buildChunk();
          builder = new ChunkBuilder({ text: "", heading, ...pickLocator(block) });
        }
        if (rowCells) sentenceEnd = text.indexOf(sentence, sentenceEnd) + sentence.length;
        builder.appendSentence({
          text: sentence,
          size: sentenceSize,
          kind: block.kind ?? "paragraph",
          isBlockStart,
          rowCells,
          rowOffset: sentenceEnd - sentence.length,
        });
        isBlockStart = false;
      }
    }
  }
  if (builder) yield builder.buildChunk();
}

export const splitIntoPassages = (blocks: Iterable<Block>): Chunk[] => [...generatePassages(blocks)];
