import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { parseCsv } from "../../../../src/documents/parsers/csv.ts";

const readBlocks = (text) => [...parseCsv(Buffer.from(text)).blocks];
const readRows = (text) => readBlocks(text.replaceAll(" / ", "\n").replaceAll("∅", "")).map((block) => block.text);

// " / " separates rows, and "∅" is an empty row.
test.each([
  [
    "keys above the header",
    "Account,123 / Currency,GBP / Date,Payee,Amount / 2024-01-02,Harlow,5.00",
    "Date: 2024-01-02 | Payee: Harlow | Amount: 5.00",
  ],
  [
    "padded keys of text",
    "Bank,Alder, / Currency,GBP, / Day,Payee,Sum / 2024-01-02,Harlow,5.00",
    "Day: 2024-01-02 | Payee: Harlow | Sum: 5.00",
  ],
  [
    "keys and an empty row",
    "Bank,Alder / Account,123 / ∅ / Day,Payee,Sum / 2024-01-02,Harlow,5.00",
    "Day: 2024-01-02 | Payee: Harlow | Sum: 5.00",
  ],
  [
    "keys as wide as the table",
    "Bank,Alder / Currency,GBP / Date,Amount / 2024-01-02,5 / 2024-01-03,6",
    "Date: 2024-01-03 | Amount: 6",
  ],
  [
    "three values above the header",
    "Bank,Alder,Leeds / Day,Payee,In,Out / 2024-01-02,Harlow,5,6",
    "Day: 2024-01-02 | Payee: Harlow | In: 5 | Out: 6",
  ],
  ["a title", "Ferry log, winter / ∅ / Ship;Crew;Tons / Tern;4;1,5", "Ship: Tern | Crew: 4 | Tons: 1,5"],
  ["no header", "Alder,52000,Finance / Birch,61000,Sales", "Birch | 61000 | Sales"],
  ["no header and only text", "Alder,Leeds / Birch,York / Cedar,Hull", "Cedar | Hull"],
  ["no header and text for a number", "Alder,5 / Birch,pending,see memo / Cedar,7 / Elm,8", "Elm | 8"],
  ["no header and text after an empty row", "Alder,5 / ∅ / Birch,pending / Cedar,7 / Elm,8", "Elm | 8"],
  ["the fields of a form", "Order:,Client:,Site: / 17,Harlow,4 / 1.01,Voltage,130", "1.01 | Voltage | 130"],
  ["a row of units", "Ship,Load,Fee / ,t,$ / Tern,4,9", "Ship: Tern | Load (t): 4 | Fee ($): 9"],
  ["a total", "Date,Payee,Amount / 2024-01-02,Harlow,5 / Total,,5", "Total | Amount: 5"],
  ["exponents and full-width digits", "Ship,Tons / Tern,1.2E+03 / Skua,８６０", "Ship: Skua | Tons: ８６０"],
  ["an error for the first number", "Ship,Tons / Tern,#DIV/0! / Skua,8", "Ship: Skua | Tons: 8"],
  ["only keys", "Name,Alder / Age,34 / Salary,52000", "Salary | 52000"],
  ["only text", "Name,Status / Alder,open / Birch,closed", "Name: Birch | Status: closed"],
  [
    "two header rows",
    ",2023,2023,2024,2024 / Region,In,Out,In,Out / North,1,2,3,4",
    "Region: North | 2023 In: 1 | 2023 Out: 2 | 2024 In: 3 | 2024 Out: 4",
  ],
  [
    "groups named once",
    "Site,A / Region,2023,,2024, / ,In,Out,In,Out / North,1,2,3,4",
    "Region: North | 2023 In: 1 | 2023 Out: 2 | 2024 In: 3 | 2024 Out: 4",
  ],
  ["months as labels", "Region,2024-01,2024-02 / North,1,2", "Region: North | 2024-01: 1 | 2024-02: 2"],
  ["text for the first number", "Name,Pay / Alder,pending / Birch,6 / Cedar,7", "Name: Cedar | Pay: 7"],
  ["text for a later number", "Item,Qty / Oak,4 / Ash,out of stock / Elm,7", "Item: Elm | Qty: 7"],
  ["a remark beside a row", "Name,Pay / Alder,5 / Birch,6,left in May", "Name: Birch | Pay: 6 | left in May"],
  ["an unquoted comma in a number", "Name,Pay,Team / Alder,500,Red / Birch,61,000,Blue", "Birch | 61 | 000 | Blue"],
  ["an unquoted comma in a name", "Name,Pay,Team / Alder,5,Red / Birch, Jo,6,Blue", "Birch | Jo | 6 | Blue"],
  ["a short total", "Name,Team,Pay / Alder,Red,5 / Birch,Blue,6 / Total,11", "Total | 11"],
  [
    "a padded key below",
    "Date,Payee,Amount / 2024-01-02,Harlow,5 / 2024-01-03,Alder,6 / Closing balance,11,",
    "Closing balance | 11",
  ],
  ["a remark below", "Name,Pay / Alder,5 / Figures exclude tax,", "Figures exclude tax"],
  ["empty rows between rows", "Name,Pay / ∅ / Alder,5 / ∅ / Birch,6 / ∅ / Cedar,7", "Name: Cedar | Pay: 7"],
  ["a second table", "Item,Cost / Oak,4 / Ash,5 / ∅ / Ship,Crew,Tons / Tern,4,9", "Ship: Tern | Crew: 4 | Tons: 9"],
  [
    "a second table without an empty row",
    "Item,Cost / Oak,4 / Ash,5 / Product,Price / Desk,9",
    "Product: Desk | Price: 9",
  ],
  ["a row that may be a second header", "Item,Cost / Oak,4 / Ash,5 / ∅ / Ship,Crew / Tern,9", "Tern | 9"],
  ["an empty first column", ",Ship,Crew / ,Tern,4", "Ship: Tern | Crew: 4"],
])("a CSV file with %s", (_, text, expectedLastRow) => expect(readRows(text).at(-1)).toBe(expectedLastRow));

test("keys above the header have no labels", () => {
  const rows = readRows("Bank,Alder / Account,123 / ∅ / Day,Payee,Sum / 2024-01-02,Harlow,5.00");
  expect(rows.slice(0, 2)).toEqual(["Bank | Alder", "Account | 123"]);
});

test("quoted line breaks are kept across the batches of a large file", () => {
  const rows = Array.from({ length: 3000 }, (_, index) => [
    `Oak${"\nAsh".repeat(index === 1500 ? 20_000 : 9)}`,
    `${index}`,
  ]);
  const text = Papa.unparse([["Item", "Count"], ...rows]);
  expect(readBlocks(text).map(({ cells }) => cells.map(({ value }) => value))).toEqual(rows);
  expect(() => readBlocks(`${text}\n"Elm,4`)).toThrow("a quotation mark in row 3002 is never closed");
});

test("a value has the label of its column or none, and no value is lost", async () => {
  const word = fc.constantFrom("Alder", "Birch, Jo", 'The "Tern"', "Élan; Ltd", "Oak\nAsh");
  const number = fc.integer({ min: 1, max: 1500 }).map(String);
  const key = fc.constantFrom(["Account", "12345678"], ["Currency", "GBP"], ["Ferry log"], ["Owner", "Harlow"], []);
  const file = fc.record({
    preamble: fc.array(key, { maxLength: 3 }),
    hasHeader: fc.boolean(),
    rows: fc.array(fc.tuple(word, number, word, number), { minLength: 2, maxLength: 40 }),
    remarks: fc.array(fc.constantFrom(["Figures exclude tax"], ["Printed", "2024-01-05"], []), { maxLength: 2 }),
    isPadded: fc.boolean(),
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n"),
  });
  const labels = ["Ship", "Crew", "Master", "Tons"];
  await fc.assert(
    fc.property(file, ({ preamble, hasHeader, rows, remarks, isPadded, delimiter, newline }) => {
      const padRow = (row) => (isPadded ? labels.map((_, column) => row[column] ?? "") : row);
      const text = Papa.unparse([...preamble, ...(hasHeader ? [labels] : []), ...rows, ...remarks].map(padRow), {
        delimiter,
        newline,
      });
      const toCells = (row, headers = []) => row.map((value, column) => ({ header: headers[column], value }));
      const expectedRows = [
        ...preamble.map((row) => toCells(row)),
        ...rows.map((row) => toCells(row, hasHeader ? labels : [])),
        ...remarks.map((row) => toCells(row)),
      ];
      expect(readBlocks(text).map(({ cells }) => cells)).toEqual(expectedRows.filter((row) => row.length > 0));
    }),
    { seed: 1, numRuns: 300 },
  );
});
