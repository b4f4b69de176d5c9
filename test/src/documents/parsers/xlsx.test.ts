import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseXlsx } from "../../../../src/documents/parsers/xlsx.ts";
import { buildSheetData, buildXlsx, extractFile, extractLines } from "../../../support/office-files.ts";

const FONTS = "<fonts><font/><font><b/></font><font><strike/></font></fonts>";
const FONT_STYLES = `${FONTS}<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/></cellXfs>`;
const createBoldCell = (text) => ({ xml: `s="1" t="inlineStr"><is><t>${text}</t></is>` });
const readCell = async (xml, options) =>
  (await extractLines(".xlsx", buildXlsx({ A: buildSheetData([[{ xml }]]) }, options)))[0];

test.each([
  [9, "", 0.25, "25%"],
  [14, "", 45352, "2024-03-01"],
  [17, "", 45352, "Mar 2024"],
  [22, "", 45352.5, "2024-03-01 12:00"],
  [22, "", 45352, "2024-03-01"],
  [31, "", 45352, "2024-03-01"],
  [164, "dd/mm/yy", 45352, "2024-03-01"],
  [164, "d mmmm yyyy", 45352, "1 March 2024"],
  [164, "[h]:mm", 1.5, "36:00"],
  [164, "[$£-809]#,##0.00", 1234.5, "£1,234.50"],
  [164, "#,##0;(#,##0)", -1200, "(1,200)"],
  [164, "0.0&quot; kg&quot;", 2.04, "2.0 kg"],
  [164, "00000", 501, "00501"],
  [0, "", 0.30000000000000004, "0.3"],
  [0, "", 4006381333931, "4006381333931"],
])("format %i %s displays %d as %s", async (id, pattern, value, expected) => {
  const styles = `<numFmts><numFmt numFmtId="164" formatCode="${pattern}"/></numFmts><cellXfs><xf numFmtId="${id}"/></cellXfs>`;
  expect(await readCell(`><v>${value}</v>`, { styles })).toBe(expected);
});

test("dates of the 1904 system", async () => {
  const options = { styles: '<cellXfs><xf numFmtId="14"/></cellXfs>', properties: '<workbookPr date1904="1"/>' };
  expect(await readCell("><v>43890</v>", options)).toBe("2024-03-01");
});

test.each([
  ["><f>A2*2</f><v>84</v>", "84"],
  ["><f>A2*2</f><v/>", "=A2*2"],
  ['t="str"><f>A2</f><v>007</v>', "007"],
  ['t="b"><v>0</v>', "FALSE"],
  ['t="e"><v>#DIV/0!</v>', "#DIV/0!"],
  ['t="d"><v>2024-03-01T00:00:00</v>', "2024-03-01"],
  ['t="s"><v>0</v>', "東京 & Co"],
  ['t="s"><v>1</v>', "10^7"],
  ['s="2"><v>55</v>', undefined],
])("the cell %s is %s", async (xml, expected) => {
  const sharedStrings = `<si><t>東京_x000D_&amp; Co</t><rPh><t>トウキョウ</t></rPh></si>
    <si><r><rPr><strike/></rPr><t>9</t></r><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>7</t></r></si>`;
  expect(await readCell(xml, { sharedStrings, styles: FONT_STYLES })).toBe(expected);
});

test("merged cells, two header rows and a title keep their meaning on every sheet", async () => {
  const rows = [
    [null, "Loans report"],
    [],
    [null, "Region", "Branch", 2023, null, 2024],
    [null, null, null, "Visits", "Loans", "Visits", "Loans"],
    [null, "North", "Alder", 1, 2, 3, 4],
    [null, null, "Birch", 5, 6, "closed"],
  ];
  const ranges = ["B1:G1", "B3:B4", "C3:C4", "D3:E3", "F3:G3", "B5:B6", "F6:G6"].map(
    (ref) => `<mergeCell ref="${ref}"/>`,
  );
  const sheets = {
    Cover: buildSheetData([["Draft"]]),
    Use: `${buildSheetData(rows)}<mergeCells>${ranges.join("")}</mergeCells>`,
  };
  expect([...parseXlsx(buildXlsx(sheets)).blocks].map(({ sheet, row, text }) => [sheet, row, text])).toEqual([
    ["Cover", 1, "Draft"],
    ["Use", 1, "Loans report"],
    ["Use", 5, "Region: North | Branch: Alder | 2023 Visits: 1 | 2023 Loans: 2 | 2024 Visits: 3 | 2024 Loans: 4"],
    ["Use", 6, "Region: North | Branch: Birch | 2023 Visits: 5 | 2023 Loans: 6 | 2024 Visits, 2024 Loans: closed"],
  ]);
});

test("a bold row of text is a header, and a bold total is not", async () => {
  const rows = [
    ["Ship", "Master", "Berth"].map(createBoldCell),
    ["Tern", "Alder", "East"],
    [],
    ["All", "12", "14"].map(createBoldCell),
    ["Skua", "Birch", "West"],
  ];
  const lines = await extractLines(".xlsx", buildXlsx({ A: buildSheetData(rows) }, { styles: FONT_STYLES }));
  expect([lines[0], lines.at(-1)]).toEqual([
    "Ship: Tern | Master: Alder | Berth: East",
    "Ship: Skua | Master: Birch | Berth: West",
  ]);
});

test("every value keeps its sheet, row and column", async () => {
  const row = fc.option(
    fc.tuple(fc.constantFrom("Oak", "Élan <&>", "塔"), fc.integer({ min: 1, max: 999 }), fc.option(fc.nat(999))),
  );
  await fc.assert(
    fc.property(fc.array(row, { maxLength: 80, size: "max" }), (rows) => {
      const allRows = [["Ash", 1, 1], ...rows];
      const bytes = buildXlsx({
        Stock: buildSheetData([["Item", "Count", "Bin"], ...allRows.map((values) => values ?? [])]),
      });
      const expectedBlocks = allRows.flatMap((values, index) =>
        values
          ? {
              sheet: "Stock",
              row: index + 2,
              text: `Item: ${values[0]} | Count: ${values[1]}${values[2] === null ? "" : ` | Bin: ${values[2]}`}`,
            }
          : [],
      );
      expect([...parseXlsx(bytes).blocks]).toMatchObject(expectedBlocks);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  ["encrypted, or in the old .xls format", Buffer.from("d0cf11e0a1b11ae1", "hex")],
  ["cell reference ZZZZ1 is invalid", buildXlsx({ A: '<sheetData><row><c r="ZZZZ1"><v>1</v></c></row></sheetData>' })],
  ["nested deeper than 500", buildXlsx({ A: "<a>".repeat(600) })],
])("a workbook is refused: %s", (message, bytes) => expect(extractFile(".xlsx", bytes)).rejects.toThrow(message));
