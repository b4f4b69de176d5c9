import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sanitizeSourceText, stripControlCharacters } from "../../../src/text/sanitize.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 300 };

test("property: source text cannot inject a signal, passage number, template token or reasoning switch", async () => {
  const fragment = fc.constantFrom(
    "<|",
    "im_start",
    "|>",
    "<think>",
    "</think>",
    "/think",
    "/no_",
    "think",
    "\n",
    "[",
    "2",
    "]",
    "SUFFICIENT",
    ":",
    "NO_EVIDENCE",
    " ",
    "\u200b",
  );
  await fc.assert(
    fc.property(
      fc.array(fragment),
      (fragments) =>
        !/<\||<\/?think>|\/(no_)?think|\n|(?<!`[\w.[\]]+)\[\d+\]|(^| )SUFFICIENT:/.test(
          sanitizeSourceText(fragments.join("")),
        ),
    ),
    PROPERTY_OPTIONS,
  );
});

test("control sequences are removed", async () => {
  expect(stripControlCharacters("a\u001b[2Jb\u001b]0;title\u0007c\u009b\u202ed\r\ne")).toBe("abcd\ne");
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => !/(?![\n\t])\p{Cc}/u.test(stripControlCharacters(text))),
    PROPERTY_OPTIONS,
  );
});

test.each([
  ["Read sys.argv[1] first.[2]", "Read `sys.argv[1]` first."],
  ["Use `match[0][1]` or row_ids[2].", "Use `match[0][1]` or `row_ids[2]`."],
  ["`print(sys.argv[1])`", "`print(sys.argv[1])`"],
  ["Call print(rows[1]) next.[2]", "Call `print(rows[1])` next."],
  ["So \\(a[1] = 2\\) holds.[2]", "So \\(a[1] = 2\\) holds."],
  ["Run:\n```\nif a:\n  b[1]\n[2] c\n```", "Run: \n  ```\n  if a:\n    b[1]\n  [2] c\n  ```"],
  ["Built on node.js[4] for bbc.co.uk[2]", "Built on node.js for bbc.co.uk"],
  ["Sold in Paris[1] and on example.com[2] since then", "Sold in Paris and on example.com since then"],
])("keeps index expressions and removes footnotes in %j", (text, expected) => {
  expect(sanitizeSourceText(text)).toBe(expected);
});

test.each([
  ["The delays are [100, 200, 400] in all.[2]", "The delays are (100, 200, 400) in all."],
  ["Give notice within [30] days [4].", "Give notice within (30) days ."],
  ["Scale x in [0, 1], wait [5] seconds", "Scale x in (0, 1), wait (5) seconds"],
  ["Ports: [80, 443]", "Ports: (80, 443)"],
  ["Lee et al. [30] agree [1-3]. [4] Days passed", "Lee et al. agree . Days passed"],
  ["It lasted 85[3] days", "It lasted 85 days"],
])("keeps bracketed values and removes footnotes in %j", (text, expected) => {
  expect(sanitizeSourceText(text)).toBe(expected);
});
