import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { splitIntoPassages } from "../../../src/documents/chunking.ts";
import { extractPage } from "../../../src/documents/extract.ts";
import { getLabels } from "../../../src/language/report-labels.ts";
import { createCitation } from "../../../src/report/citation.ts";
import { createDeepLink } from "../../../src/report/render/html.ts";
import { formatLocator } from "../../../src/report/render/layout.ts";
import { addBlockStructure } from "../../../src/store/migrations/add-block-structure.ts";
import { createTables } from "../../../src/store/migrations/create-tables.ts";
import { MIGRATIONS } from "../../../src/store/migrations.ts";
import { PageRepository } from "../../../src/store/pages.ts";
import { decodeStructure } from "../../../src/text/structure.ts";
import { createTableRow } from "../../../src/text/table-row.ts";

const PAGE_URL = "https://coast.example/";

function createDatabase(migrations = MIGRATIONS) {
  const db = new Database(":memory:");
  onTestFinished(() => void db.close());
  for (const applyMigration of migrations) applyMigration(db);
  return db;
}

function storeAndLoadPassages(blocks) {
  const pages = new PageRepository(createDatabase());
  return pages.getPagePassages(pages.save({ url: PAGE_URL, title: "Ships", blocks }));
}

const loadPassages = async (text, contentType) =>
  storeAndLoadPassages(
    (await extractPage({ url: PAGE_URL, title: "", content: Buffer.from(text), contentType })).blocks,
  );

test.each([
  [
    "text/markdown",
    "# Coast\n### Old\n## Port\n### Ships\nIntro.\n\n- Item\n\n```\nls\n```\n\n|Year|Note|\n|-|-|\n|1871|a \\| b: c|",
  ],
  [
    "text/html",
    `<article><h2>Coast</h2><h4>Old</h4><h3>Port</h3><h4>Ships</h4><p>Intro.</p><ul><li>Item</li></ul><pre>ls</pre>
    <table><tr><th>Year</th><th>Note</th></tr><tr><td>1871</td><td>a  |\n b: c</td></tr></table></article>`,
  ],
])("the kinds, cells and heading path of %s are stored", async (contentType, text) => {
  const [passage] = await loadPassages(text, contentType);
  const blocks = decodeStructure(passage);
  expect(passage.heading).toBe("Coast › Port › Ships");
  expect(blocks.slice(0, 2).map(({ kind, start, end }) => [kind, passage.text.slice(start, end)])).toEqual([
    ["listItem", "Item"],
    ["code", "```\nls\n```"],
  ]);
  expect(blocks.at(-1)).toMatchObject({
    kind: "tableRow",
    cells: [
      { header: "Year", value: "1871" },
      { header: "Note", value: "a | b: c" },
    ],
  });
});

test("paragraphs have no stored structure", () => {
  expect(splitIntoPassages([{ text: "A | B: c.", heading: "" }])).toStrictEqual([{ text: "A | B: c.", heading: "" }]);
});

test("locators separate passages and appear in citations", () => {
  const locators = [
    { slide: 1 },
    { slide: 2 },
    { sheet: "Costs", row: 1 },
    { sheet: "Sales", row: 2 },
    { chapter: "3" },
    { chapter: "The Harbour" },
    { pdfPage: 4 },
    { pdfPage: 4, isOcr: true },
  ];
  const passages = storeAndLoadPassages(
    splitIntoPassages(locators.map((locator) => ({ text: "A.", heading: "", ...locator }))),
  );
  expect(passages.map((passage) => formatLocator(createCitation({ passage, text: "A." }), getLabels()))).toEqual([
    "slide 1",
    "slide 2",
    "sheet Costs, row 1",
    "sheet Sales, row 2",
    "chapter 3",
    "The Harbour",
    "page 4",
    "page 4, OCR",
  ]);
});

test("a citation names the quoted row, however rows are merged, split or skipped", async () => {
  const rowArbitrary = fc.record({ step: fc.integer({ min: 1, max: 2 }), sentenceCount: fc.constantFrom(1, 2, 40) });
  await fc.assert(
    fc.property(fc.array(rowArbitrary, { minLength: 1 }), (rows) => {
      let row = 0;
      const blocks = rows.map(({ step, sentenceCount }) => {
        row += step;
        return { text: `This is in row ${row} here. `.repeat(sentenceCount), heading: "", sheet: "A", row };
      });
      for (const passage of splitIntoPassages(blocks))
        for (const [text, expectedRow] of passage.text.matchAll(/row (\d+) here/g))
          expect(createCitation({ passage, text }).row).toBe(Number(expectedRow));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("decoded cells contain exactly the cell values, however the rows are split or merged", async () => {
  const tokenArbitrary = fc.constantFrom(
    "word ",
    "Next. ",
    " | ",
    ": ",
    "塔。",
    "e\u0301",
    "\n",
    "😀",
    "x".repeat(200),
  );
  const valueArbitrary = fc.array(tokenArbitrary, { maxLength: 8 }).map((tokens) => tokens.join(""));
  const headers = ["Name", "No. Of  ships", ""];
  const joinValues = (values) => values.join("").replace(/\s/g, "").normalize("NFC");
  await fc.assert(
    fc.property(fc.array(fc.tuple(valueArbitrary, valueArbitrary, valueArbitrary), { maxLength: 6 }), (rows) => {
      const chunks = splitIntoPassages(rows.map((row) => ({ ...createTableRow(row, headers), heading: "" })));
      const cells = chunks.flatMap(decodeStructure).flatMap((block) => block.cells);
      expect(joinValues(cells.map((cell) => cell.value))).toBe(joinValues(rows.flat()));
      for (const { header } of cells) expect(["Name", "No. Of ships", undefined]).toContain(header);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  ["text/csv", "Time,Ships\nNoon: late,3\nDusk,4", "Time: Noon: late | Ships: 3", "Noon%3A%20late"],
  ["text/csv", "Time,Ships\nNoon,3\nDusk,4", "Time: Dusk | Ships: 4", "Dusk"],
  ["text/csv", "Note,Ships\nIt sank. It rose.,3", "It rose. | Ships: 3", "It%20rose."],
  ["text/plain", "Use a | b here.", "Use a | b here.", "Use%20a%20%7C%20b%20here."],
])("a link to %s %j quoting %j has the fragment %s", async (contentType, content, text, expected) => {
  const [passage] = await loadPassages(content, contentType);
  expect(createDeepLink(createCitation({ passage, text }))).toBe(`${PAGE_URL}#:~:text=${expected}`);
});

test("a format 1 citation of a table row links to its first cell after migration", () => {
  const db = createDatabase([createTables]).exec("PRAGMA foreign_keys = OFF");
  const citations = ["Year: 1871 | Ships: 3", "Note: tall"].map((quote) => ({ source: { url: PAGE_URL }, quote }));
  db.prepare("INSERT INTO reports VALUES ('a', ?)").run(JSON.stringify({ citations }));
  addBlockStructure(db);
  const report = JSON.parse(db.prepare("SELECT report FROM reports").pluck().get());
  expect(report.citations.map(createDeepLink)).toEqual([
    `${PAGE_URL}#:~:text=1871`,
    `${PAGE_URL}#:~:text=Note%3A%20tall`,
  ]);
});
