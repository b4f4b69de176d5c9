import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseOdt } from "../../../../src/documents/parsers/odt.ts";
import { buildZip } from "../../../support/office-files.ts";

const STYLES = `
  <style:style style:name="Up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>
  <style:style style:name="Out" style:family="text"><style:text-properties style:text-line-through-style="solid"/></style:style>
  <text:list-style style:name="L">
    <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
    <text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/>
  </text:list-style>`;
const readBlocks = (body, parts = {}) => [
  ...parseOdt(
    buildZip({
      "content.xml": `<office:document-content>${STYLES}<office:text>${body}</office:text></office:document-content>`,
      ...parts,
    }),
  ).blocks,
];

test("headings, inline styles, notes and formulas keep their meaning, and deletions and comments are omitted", () => {
  const body = `<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
    <text:h text:outline-level="1">Tern</text:h><text:h text:outline-level="2">Limits</text:h>
    <text:p>It holds<text:s/><text:span text:style-name="Out">55</text:span>10<text:span text:style-name="Up">3</text:span><text:note><text:note-citation>4</text:note-citation><text:note-body><text:p>When full.</text:p></text:note-body></text:note> litres.<office:annotation><text:p>Check</text:p></office:annotation></text:p>
    <text:p><draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></text:p>`;
  const blocks = readBlocks(body, {
    "Object 1/content.xml": "<math><mn>1.65</mn><annotation>k = 1.65</annotation></math>",
  });
  expect(blocks).toMatchObject(
    ["It holds 10^3[4] litres.", "Note 4: When full.", "k = 1.65"].map((text) => ({
      text,
      heading: "Limits",
      parentHeadings: ["Tern"],
    })),
  );
});

test("rows keep their headers and merged cells", () => {
  const buildCell = (text, attributes = "") =>
    `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`;
  const buildRow = (cells) => `<table:table-row>${cells}</table:table-row>`;
  const table = `<table:table><table:table-header-rows>${buildRow(buildCell("Port") + buildCell("Ship"))}</table:table-header-rows>
    ${buildRow(buildCell("Hull", 'table:number-rows-spanned="2"') + buildCell("Tern"))}${buildRow(`<table:covered-table-cell/>${buildCell("Skua")}`)}</table:table>`;
  expect(readBlocks(table).map(({ text }) => text)).toEqual(["Port: Hull | Ship: Tern", "Port: Hull | Ship: Skua"]);
});

test("continued and nested lists have the numbers of their position in the outline", async () => {
  const buildItem = (nestedList = "") => `<text:list-item><text:p>Text.</text:p>${nestedList}</text:list-item>`;
  await fc.assert(
    fc.property(fc.array(fc.nat(4)), (itemCounts) => {
      const lists = itemCounts.map(
        (count) =>
          `<text:list text:style-name="L" text:continue-numbering="true">${buildItem(`<text:list>${buildItem().repeat(count)}</text:list>`)}</text:list>`,
      );
      const numbers = itemCounts.flatMap((count, first) => [
        `${first + 1}.`,
        ...Array.from({ length: count }, (_, second) => `${first + 1}.${second + 1}`),
      ]);
      expect(readBlocks(lists.join("")).map(({ text }) => text)).toEqual(numbers.map((number) => `${number} Text.`));
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a formula without an annotation keeps its exponent", () =>
  expect(
    readBlocks("<text:p><draw:object><math><msup><mn>10</mn><mn>7</mn></msup></math></draw:object></text:p>")[0].text,
  ).toBe("10^7"));

test("an encrypted document is refused", () =>
  expect(() => readBlocks("", { "META-INF/manifest.xml": "<manifest:encryption-data/>" })).toThrow("needs a password"));
