import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createTableBlocks, inferHeaderRowCount } from "../../../../src/documents/parsers/table-grid.ts";

const parseRows = (text) => text.split("\n").map((line) => line.split(","));
const readRows = (rows, options?) => [...createTableBlocks(rows, options)].map(({ text }) => text);
const createHeader = (text, spans = {}) => ({ text, isHeader: true, ...spans });

describe("inferHeaderRowCount", () => {
  it.each([
    ["Tree,Height\nAsh,12\nElm,9", 1],
    ["Ash,12\nElm,9", 0],
    ["Ash,2010\nElm,950\nOak,1200", 0],
    ["Tree,2023,2024\nAsh,12,14\nElm,9,11", 1],
    ["Tree,Height\nAsh,n/a\nElm,9", 1],
    [",2023,,2024,\nTree,Height,Girth,Height,Girth\nAsh,1,2,3,4\nElm,5,6,7,8", 2],
    ["Tree,Height\n,(m)\nAsh,12\nElm,9", 2],
    ["Survey,,\nTree,Height,Girth\nAsh,12,3", 2],
    ["Name,City\nAda,Leeds\nBen,York", 1],
    ["Ada,Leeds\nBen,York", 0],
    ["Ada,ada@example.org\nBen,ben@example.org", 0],
    [",Tern,Plover\nColour,red,blue\nWeight,4,5\nPrice,90,70\nDepth,3,2", 1],
    ["Tree,Height", 0],
  ])("reads %j as %i header rows", (text, expected) => expect(inferHeaderRowCount(parseRows(text))).toBe(expected));
});

describe("createTableBlocks", () => {
  it("labels cells through merged headers and repeats merged row cells", () => {
    const rows = [
      [createHeader("Site", { rowSpan: 2 }), createHeader("2024", { columnSpan: 2 })],
      [createHeader("In"), createHeader("Out")],
      [{ text: "Quay", rowSpan: 2 }, "1", "2"],
      [{ text: "closed", columnSpan: 2 }],
    ];
    expect(readRows(rows)).toEqual(["Site: Quay | 2024 In: 1 | 2024 Out: 2", "Site: Quay | 2024 In, 2024 Out: closed"]);
  });

  it("extends a group label over repeated columns only", () => {
    expect(readRows(parseRows(",2023,,2024,,\nSite,In,Out,In,Out,Staff\nQuay,1,2,3,4,5"))).toEqual([
      "Site: Quay | 2023 In: 1 | 2023 Out: 2 | 2024 In: 3 | 2024 Out: 4 | Staff: 5",
    ]);
  });

  it("carries a full-width label into the rows below it, and keeps a row of totals", () => {
    const rows = [
      [createHeader("Item"), createHeader("Price")],
      [{ text: "Fruit", columnSpan: 2 }],
      ["Pear", "3"],
      [createHeader("Total"), createHeader("3")],
    ];
    expect(readRows(rows)).toEqual(["Fruit", "Fruit | Item: Pear | Price: 3", "Fruit | Item: Total | Price: 3"]);
  });

  it("labels a value with its row header if there are no column headers", () => {
    expect(
      readRows([
        [createHeader("Opened"), "May"],
        [createHeader("Length:"), "40"],
      ]),
    ).toEqual(["Opened: May", "Length: 40"]);
  });

  it("streams rows with their locators", () => {
    function* generateRows() {
      for (let index = 0; ; index++) yield [`r${index}`, `${index}`];
    }
    const options = { headerRowCount: 1, getLocator: (rowIndex) => ({ pdfPage: rowIndex }) };
    const [block] = createTableBlocks(generateRows(), options).drop(99);
    expect(block).toMatchObject({ text: "r0: r100 | 0: 100", pdfPage: 100 });
  });

  it("loses no cell of a grid without headers", async () => {
    const span = fc.integer({ min: 1, max: 3 });
    const grid = fc.array(fc.array(fc.record({ rowSpan: span, columnSpan: span }), { maxLength: 4 }), { maxLength: 6 });
    await fc.assert(
      fc.property(grid, (spans) => {
        const rows = spans.map((row, y) => row.map((cell, x) => ({ ...cell, text: `<${y}-${x}>` })));
        const text = readRows(rows, { headerRowCount: 0 }).join("\n");
        for (const cell of rows.flat()) expect(text).toContain(cell.text);
      }),
      { seed: 17 },
    );
  });
});
