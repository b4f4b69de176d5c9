import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extractLines } from "../../../support/passages.ts";

const readMarkdown = (markdown, job?) => extractLines(markdown, "text/markdown", job);

test.each([
  ["In ~~Porto~~ <del>Lyon</del> Ghent", "In Ghent"],
  ["5~10 or 20~30 days at https://a.example/~me", "5~10 or 20~30 days at https://a.example/~me"],
  ["`~~a~~ 2<sup>3</sup>` stays", "`~~a~~ 2<sup>3</sup>` stays"],
  ["10<sup>8</sup> t, 10^6^ l and 5 m<sup>3</sup>", "10^8 t, 10^6 l and 5 m³"],
  ["85[^3] staff and 9<sup>[4](#fn4)</sup> boats", "85[3] staff and 9[4] boats"],
  ["[^3]: Estimated.", "[3] Estimated."],
  ["On [18](https://a.example/18) May.[2](https://a.example/b)", "On 18 May.[2]"],
  ["So <math><msup><mi>x</mi><mn>2</mn></msup></math> grows", "So \\(x^2\\) grows"],
])("reads %s as %s", async (markdown, expected) => expect(await readMarkdown(markdown)).toEqual([expected]));

test("equal headings under different parents do not share a passage", async () => {
  const markdown = "# Pumps\n## Plover\n### Limits\n6 bar\n## Tern\n### Limits\n9 bar";
  expect(await readMarkdown(markdown)).toEqual(["{Pumps › Plover › Limits} 6 bar", "{Pumps › Tern › Limits} 9 bar"]);
  expect(await readMarkdown(markdown, { title: "Pumps | Shop" })).toContain("{Tern › Limits} 9 bar");
});

test("lists keep their numbers, checkboxes and code", async () => {
  expect(await readMarkdown("3. Pack\n   - [x] Books\n   - [ ] Lamps\n\n3. Run\n   ```sh\n   ls\n   ```")).toEqual([
    "3. Pack",
    "3. Pack › [x] Books",
    "3. Pack › [ ] Lamps",
    "4. Run",
    "```sh",
    "ls",
    "```",
  ]);
});

test("a list number is never separated from its item", async () => {
  const item = "Turn the valve a quarter to the left, and wait until the gauge is still";
  const lines = await readMarkdown(Array.from({ length: 12 }, () => `1. ${item}`).join("\n"));
  expect(lines).toEqual(Array.from({ length: 12 }, (_, index) => `${index + 1}. ${item}`));
});

test.each([
  [
    '---\ndue date: "2031-03-14"\n# note\n\ntags:\n  - a\n  - b\n---\nText',
    ["due date: 2031-03-14", "tags: a, b", "Text"],
  ],
  ["+++\nsizes = [1, 2]\n+++\nText", ["sizes: 1, 2", "Text"]],
  ["---\n\nA sentence.\n\n---\nText", ["A sentence.", "Text"]],
])("reads the front matter of %j", async (markdown, expected) =>
  expect(await readMarkdown(markdown)).toEqual(expected),
);

test("a web page keeps an introduced list of links and drops a menu, and a file keeps both", async () => {
  const markdown = "- [Home](/)\n- [Shop](/s)\n\nMembers were:\n\n- [Belgium](/b)\n- [Italy](/i)";
  expect(await readMarkdown(markdown, { isFile: false })).toEqual(["Members were:", "Belgium", "Italy"]);
  expect(await readMarkdown(markdown)).toContain("Home");
});

test.each([
  "| | |\n|-|-|\n|Pier|Fare|\n|East|5|",
  "<table>\n<tr><th>Pier</th><th>Fare</th></tr>\n\n<tr><td>\n\n**East**\n\n</td><td>5</td></tr>\n</table>",
])("labels the cells of %j", async (table) => {
  expect(await readMarkdown(`## Fares\n${table}`)).toEqual(["{Fares} Pier: East | Fare: 5"]);
});

test("property: every word is kept unless it is struck out", async () => {
  const template = fc.constantFrom(
    "# W",
    "### W",
    "- W",
    "1. W\n   - x",
    "> W",
    "|W|b|\n|-|-|",
    "```\nW\n```",
    "a ~~W~~",
    "k: W",
    "---\n\nW",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(template, { maxLength: 8 }), async (templates) => {
      const markdown = templates.map((text, index) => text.replace("W", `word${index}`)).join("\n\n");
      const text = (await readMarkdown(markdown)).join("\n");
      for (const [index, source] of templates.entries())
        expect(text.includes(`word${index}`)).toBe(!source.includes("~~"));
    }),
    { seed: 17, numRuns: 300 },
  );
});

test("a second header row of a converted table labels its columns", async () => {
  expect(await readMarkdown("|Pier|May|May|\n|-|-|-|\n|Pier|Adult|Child|\n|East|5|2|")).toEqual([
    "Pier: East | May Adult: 5 | May Child: 2",
  ]);
});
