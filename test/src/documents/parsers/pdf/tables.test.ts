import { expect, test } from "vitest";
import {
  drawLines,
  drawRule,
  drawTable,
  drawText,
  PROSE_LINES,
  readBlocks,
  readTexts,
} from "../../../../support/pdf.ts";

const LEFTS = [50, 150, 250];
const HEADER = ["Lake", "Depth", "Area"];
const FIRST_PAGE =
  drawTable(700, LEFTS, [HEADER, ["Alby", "12", "340"], ["Brill", "7", "95"]]) + drawText(280, 780, "1");

test.each([
  [
    "no header",
    [
      ["Cray", "31", "8"],
      ["Dene", "2", "60"],
    ],
  ],
  ["a repeated header", [HEADER, ["Cray", "31", "8"]]],
  ["a single row", [["Cray", "31", "8"]]],
])("a table continues on a page with %s", async (_, rows) => {
  const blocks = await readBlocks([FIRST_PAGE, drawTable(60, LEFTS, rows)]);
  expect(blocks.find(({ pdfPage }) => pdfPage === 2).text).toBe("Lake: Cray | Depth: 31 | Area: 8");
});

test("a page header is not part of the table below it", async () => {
  const pageHeader = drawText(50, 36, "Survey office") + drawText(400, 36, "Confidential");
  const rows = [
    ["Cray", "31", "8"],
    ["Dene", "2", "60"],
  ];
  expect((await readTexts([FIRST_PAGE, pageHeader + drawTable(64, LEFTS, rows)])).slice(-3)).toEqual([
    "Survey office Confidential",
    "Lake: Cray | Depth: 31 | Area: 8",
    "Lake: Dene | Depth: 2 | Area: 60",
  ]);
});

test("a label above a group of rows applies to each of them", async () => {
  const rows = [
    ["", "2024", "2023"],
    ["Revenue:", "", ""],
    ["Goods", "12", "11"],
    ["Costs:", "", ""],
    ["Goods", "7", "6"],
  ];
  const texts = await readTexts([drawTable(100, [50, 300, 400], rows)]);
  expect(texts.at(-1)).toMatch(/^Costs:? \| Goods \| 2024: 7 \| 2023: 6$/);
});

test("a table in one column of a page is separate from the prose of the other", async () => {
  const table = drawTable(130, [50, 110, 170], [HEADER, ["Alby", "12", "340"]]);
  expect(
    await readTexts([drawLines(50, 100, PROSE_LINES.slice(0, 2)) + table + drawLines(300, 100, PROSE_LINES)]),
  ).toEqual([PROSE_LINES.slice(0, 2).join(" "), "Lake: Alby | Depth: 12 | Area: 340", PROSE_LINES.join(" ")]);
});

test("a table after a heading does not inherit the previous header", async () => {
  const page =
    drawText(50, 40, "Rivers", { size: 16 }) +
    drawTable(90, LEFTS, [
      ["Cray", "31", "8"],
      ["Dene", "2", "60"],
    ]);
  expect((await readTexts([FIRST_PAGE, page])).at(-1)).toBe("Dene | 2 | 60");
});

test("adjacent tables with titles in the body font keep their own headers", async () => {
  const page = [
    drawTable(100, LEFTS, [HEADER, ["Alby", "12", "340"]]),
    drawText(50, 146, "Vans"),
    drawTable(166, LEFTS, [
      ["Van", "Age", "Seats"],
      ["Red", "4", "3"],
    ]),
  ];
  expect(await readTexts([page.join("")])).toEqual([
    "Lake: Alby | Depth: 12 | Area: 340",
    "Vans",
    "Van: Red | Age: 4 | Seats: 3",
  ]);
});

test("wrapped and empty cells stay in their row and column", async () => {
  const rows = [
    ["Item", "Use", "Price\n(GBP)"],
    ["Garden\nspade", "Digs heavy\nclay soil", "24.50"],
    ["Hoe", "", "7.00"],
  ];
  expect(await readTexts([drawTable(100, LEFTS, rows, { isHeaderBold: true })])).toEqual([
    "Item: Garden spade | Use: Digs heavy clay soil | Price (GBP): 24.50",
    "Item: Hoe | Price (GBP): 7.00",
  ]);
});

const GROUPED_TABLE =
  drawText(272, 100, "2023") +
  drawText(392, 100, "2024") +
  drawTable(
    118,
    [50, 150, 240, 300, 360, 420],
    [
      ["Region", "Site", "Sales", "Cost", "Sales", "Cost"],
      ["North", "Alby", "10", "11", "12", "13"],
      ["", "Brill", "20", "21", "22", "23"],
    ],
  );
const GROUPED_TABLE_RULES = [
  ...[45, 145, 235, 355, 475].map((x) => drawRule(x, 88, x, 160)),
  ...[295, 415].map((x) => drawRule(x, 106, x, 160)),
  ...[
    [45, 88],
    [235, 106],
    [45, 124],
    [145, 142],
    [45, 160],
  ].map(([x, y]) => drawRule(x, y, 475, y)),
].join("");

test.each([
  ["with rules", GROUPED_TABLE + GROUPED_TABLE_RULES],
  ["without rules", GROUPED_TABLE],
  ["on a rotated page", `0 1 -1 0 792 0 cm ${GROUPED_TABLE}`],
])("merged row and column headers label each cell, %s", async (_, content) => {
  expect((await readTexts([content])).at(-1)).toBe(
    "Region: North | Site: Brill | 2023 Sales: 20 | 2023 Cost: 21 | 2024 Sales: 22 | 2024 Cost: 23",
  );
});

test("the first row of a list of keys and values is not a header", async () => {
  const rows = [
    ["Owner", "Parish council"],
    ["Area", "45 ha"],
    ["Opened", "1987"],
  ];
  expect(await readTexts([drawTable(100, LEFTS, rows)])).toEqual(rows.map((row) => row.join(" | ")));
});

test.each([
  ["column by column", drawLines(50, 100, PROSE_LINES.slice(0, 3)) + drawLines(300, 100, PROSE_LINES.slice(3))],
  [
    "line by line",
    [0, 3, 1, 4, 2, 5]
      .map((index) => drawText(index < 3 ? 50 : 300, 100 + 12 * (index % 3), PROSE_LINES[index]))
      .join(""),
  ],
])("two columns of prose drawn %s are one paragraph", async (_, content) => {
  expect(await readTexts([content])).toEqual([PROSE_LINES.join(" ")]);
});
