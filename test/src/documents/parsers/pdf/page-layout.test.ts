import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toLogicalOrder } from "../../../../../src/documents/parsers/pdf/bidi.ts";
import { generateBlocks } from "../../../../../src/documents/parsers/pdf/document-blocks.ts";
import { buildFragments, CELL_GAPS } from "../../../../../src/documents/parsers/pdf/fragments.ts";
import { layOutPage } from "../../../../../src/documents/parsers/pdf/page-layout.ts";

const PARAMETERS = { seed: 17, numRuns: 200 };
const NO_RULES = { horizontal: [], vertical: [] };
const createInteger = (min, max) => fc.integer({ min, max });

function createSpan(text, left, baseline, fontSize = 10, isBold = false) {
  return { text, left, right: left + text.length * fontSize * 0.5, baseline, fontSize, isBold, hasSpaceBefore: false };
}

function layOutSpans(spans, rules = NO_RULES) {
  const elements = layOutPage(buildFragments(spans, rules, CELL_GAPS.spaceCharacters), rules);
  return [...generateBlocks([{ locator: { pdfPage: 1 }, elements }])];
}

test("every cell of a table gets its header, for any alignment, spacing, rules and drawing order", async () => {
  const tables = fc.record({
    alignments: fc.array(fc.constantFrom(0, 0.5, 1), { minLength: 3, maxLength: 7 }),
    isHeaderLeftAligned: fc.boolean(),
    values: fc.array(fc.array(createInteger(0, 1800), { minLength: 7, maxLength: 7 }), { minLength: 2, maxLength: 25 }),
    columnWidth: createInteger(45, 90),
    rowHeight: createInteger(12, 30),
    isRuled: fc.boolean(),
    isColumnMajor: fc.boolean(),
  });
  await fc.assert(
    fc.property(
      tables,
      ({ alignments, isHeaderLeftAligned, values, columnWidth, rowHeight, isRuled, isColumnMajor }) => {
        const header = alignments.map((_, column) => `Col${"ABCDEFG"[column]}`);
        const body = values.map((row) => header.map((_, column) => (column ? String(row[column]) : "Name")));
        const cells = [header, ...body].flatMap((row, rowIndex) =>
          row.map((text, column) => {
            const alignment = rowIndex === 0 && isHeaderLeftAligned ? 0 : alignments[column];
            const left = column * columnWidth + 4 + alignment * (columnWidth - 8 - 5 * text.length);
            return { column, span: createSpan(text, left, rowIndex * rowHeight + 9) };
          }),
        );
        if (isColumnMajor) cells.sort((a, b) => a.column - b.column);
        const [right, bottom] = [header.length * columnWidth, (body.length + 1) * rowHeight];
        const rules = {
          horizontal: Array.from({ length: body.length + 2 }, (_, index) => ({
            left: 0,
            right,
            top: index * rowHeight,
            bottom: index * rowHeight,
          })),
          vertical: Array.from({ length: header.length + 1 }, (_, index) => ({
            left: index * columnWidth,
            right: index * columnWidth,
            top: 0,
            bottom,
          })),
        };
        const blocks = layOutSpans(
          cells.map(({ span }) => span),
          isRuled ? rules : NO_RULES,
        );
        expect(blocks.map(({ text }) => text)).toEqual(
          body.map((row) => row.map((value, column) => `${header[column]}: ${value}`).join(" | ")),
        );
      },
    ),
    PARAMETERS,
  );
});

test("prose in columns keeps its word order and is never a table", async () => {
  const line = fc
    .array(fc.stringMatching(/^[a-z]{3,6}$/), { minLength: 5, maxLength: 6 })
    .map((words) => words.join(" "));
  await fc.assert(
    fc.property(
      fc.array(line, { minLength: 9, maxLength: 90 }),
      createInteger(2, 3),
      fc.boolean(),
      (lines, columnCount, isInterleaved) => {
        const height = Math.ceil(lines.length / columnCount);
        const spans = lines.map((text, index) =>
          createSpan(text, 230 * Math.floor(index / height), 12 * (index % height)),
        );
        if (isInterleaved) spans.sort((a, b) => a.baseline - b.baseline);
        expect(layOutSpans(spans).map(({ text }) => text)).toEqual([lines.join(" ")]);
      },
    ),
    PARAMETERS,
  );
});

test("no text is lost or duplicated, for any positions, fonts and rules", async () => {
  const position = fc.tuple(
    createInteger(0, 8),
    createInteger(0, 20),
    fc.constantFrom(7, 10, 10, 10, 14),
    fc.boolean(),
    fc.boolean(),
  );
  const rule = fc.tuple(createInteger(0, 8), createInteger(0, 20), createInteger(1, 20));
  const rules = fc.array(rule, { maxLength: 12 });
  await fc.assert(
    fc.property(fc.array(position, { maxLength: 80, size: "max" }), rules, rules, (positions, horizontal, vertical) => {
      const spans = positions.map(([column, row, fontSize, isBold, isNumber], index) =>
        createSpan(`${isNumber ? "" : "Word"}${7000 + index}`, 45 * column, 7 * row, fontSize, isBold),
      );
      const pageRules = {
        horizontal: horizontal.map(([x, y, length]) => ({
          left: 45 * x - 2,
          right: 45 * (x + length),
          top: 7 * y + 2,
          bottom: 7 * y + 2,
        })),
        vertical: vertical.map(([x, y, length]) => ({
          left: 45 * x - 2,
          right: 45 * x - 2,
          top: 7 * y,
          bottom: 7 * (y + length),
        })),
      };
      const texts = layOutPage(buildFragments(spans, pageRules), pageRules).flatMap(
        (element) => element.text ?? element.rows.flat().map(({ text }) => text),
      );
      expect((texts.join(" ").match(/7\d{3}/g) ?? []).sort()).toEqual(spans.map((_, index) => String(7000 + index)));
    }),
    PARAMETERS,
  );
});

test("right-to-left words are reversed from display order, and numbers are not", async () => {
  const word = fc.stringMatching(/^[א-ת]{2,6}$/);
  const tokens = fc.array(fc.oneof(word, fc.stringMatching(/^\d{1,3}([.,]\d{1,3})?$/)));
  await fc.assert(
    fc.property(word, tokens, (firstWord, otherTokens) => {
      const logicalTokens = [firstWord, ...otherTokens];
      const displayed = logicalTokens
        .map((token) => (/\d/.test(token) ? token : [...token].reverse().join("")))
        .reverse();
      expect(toLogicalOrder([...displayed.join(" ")])).toBe(logicalTokens.join(" "));
    }),
    PARAMETERS,
  );
});
