import * as fc from "fast-check";
import { Lexer, marked } from "marked";
import { expect, test } from "vitest";
import { verifyReply } from "../../../agents/shared/verify-reply.ts";
import { lexicalEntailmentChecker } from "../../../src/evidence/verification/entailment-checker.ts";
import { locateContent } from "../../../src/evidence/verification/verbatim-match.ts";
import { buildFindings } from "../../../src/report/findings.ts";
import { renderInlineHtml } from "../../../src/report/render/html-verbatim.ts";
import { splitSentences } from "../../../src/text/sentences.ts";
import { containsVerbatim, formatCodeBlock, formatCodeSpan, splitSegments } from "../../../src/text/verbatim.ts";
import { renderMarkdown } from "../../../ui/terminal/render-markdown.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 400 };
const source = { id: 1, title: "Manual", url: "https://coast.example/manual" };
const renderParts = (answer) =>
  buildFindings({ title: "", answer, sections: [], disagreements: [], gaps: [], removed: [], pagesRead: 1 }).summary;

async function renderReply(text, evidence, isTruncated = false) {
  const pool = [evidence].flat().map((text, index) => ({ id: index + 1, position: index, heading: "", source, text }));
  return renderParts(
    (
      await verifyReply({ text, cutShort: isTruncated }, [pool], {
        pool,
        question: "",
        neighbours: () => [],
        entailmentChecker: lexicalEntailmentChecker,
      })
    ).parts,
  );
}

test.each([
  "$5 to $10",
  "$5-$10",
  "US$5 or US$6",
  "5$ or 6$",
  "$5 and 6$",
  "$HOME/$USER",
  "\\[1\\]",
  "\\[edit\\]",
  "\\(born here\\)",
])("%s is prose", (text) => expect(containsVerbatim(text)).toBe(false));

test("no sentence ends inside code or a formula", () => {
  const sentences = ["Call `say('Hi. Bye')` first.", "Then \\(n! N\\) holds."];
  expect(splitSentences(sentences.join(" "))).toEqual(sentences);
});

test("content matches across whitespace, but not inside an identifier or number", () => {
  const text = "f( a,\n b ) arrows 4.5";
  expect(["f(a, b)", "rows", "4", "5"].map((content) => Boolean(locateContent(content, text)))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  [
    "in a list item",
    "1. Install the tool [1]:\n   ```sh\n   npm ci\n   ```\n2. Start the server [1].",
    "1. Install the tool: [1]\n\n   ```sh\n   npm ci\n   ```\n\n   [1]\n2. Start the server. [1]",
  ],
  ["with a marker on its fence", "```\nnpm ci\n``` 【1†L2】", "```\nnpm ci\n```\n\n[1]"],
  ["without a closing fence", "```\nnpm ci", "```\nnpm ci\n```\n\n[1]"],
  ["over two passages", "```\nnpm ci\nnpm start\n```", "```\nnpm ci\nnpm start\n```\n\n[1]"],
  ["around prose", "```\nStart the server [1].\n```", "Start the server. [1]"],
  ["that is a formula", "The formula is:\n\\[\na = b\n\\]\n[1]", "The formula is:\n\n\\[ a = b \\]\n\n[1]"],
])("a block %s is parsed", async (_, reply, expected) => {
  const evidence = ["Install the tool. Start the server. $a=b$\n```\nnpm ci\n```", "```\nnpm start\n```"];
  expect(await renderReply(reply, evidence)).toBe(expected);
});

test("a truncated code block is dropped", async () => {
  expect(await renderReply("Start the server [1].\n```sh\nnpm", "Start the server.\nnpm ci", true)).toBe(
    "Start the server. [1]",
  );
});

test("a table keeps code in its cells, and only supported code in its header", async () => {
  const reply = "| `ls` | `rm` |\n|---|---|\n| `a | b` | pipes output [1] |";
  expect(await renderReply(reply, "With ls, `a | b` pipes output.")).toBe(
    "| `ls` | … |\n| --- | --- |\n| `a \\| b` | pipes output [1] |",
  );
});

const markupText = fc
  .array(
    fc.constantFrom(
      ..."` ``` ~~~ \\ | $ $$ \\( \\) \\[ \\] x= <img> [a](b) ![a](b) # > -".split(" "),
      " ",
      "\n",
      "\n\n",
    ),
    { maxLength: 10 },
  )
  .map((tokens) => tokens.join(""));
const createPart = (kind, text) => ({
  kind,
  header: ["Header"],
  lines: [[{ text, cells: [text], hasVerbatim: true, verdict: "supported", citations: [{ source, quote: "" }] }]],
});

test("segments concatenate to their text", async () => {
  await fc.assert(
    fc.property(
      markupText,
      (text) =>
        splitSegments(text)
          .map(({ raw }) => raw)
          .join("") === text,
    ),
    PROPERTY_OPTIONS,
  );
});

test("code cannot close its fence", async () => {
  await fc.assert(
    fc.property(markupText, fc.constantFrom("paragraph", "bullets"), (text, kind) => {
      const code = `a\n${text}\nb`;
      const tokens = Lexer.lex(renderParts([createPart(kind, formatCodeBlock(code))]));
      const [block] = kind === "bullets" ? tokens[0].items[0].tokens : tokens;
      expect([block.type, block.text.replace(/ +$/gm, "")]).toEqual(["code", code.replace(/ +$/gm, "")]);
    }),
    PROPERTY_OPTIONS,
  );
});

test("no span or formula produces a tag or link in Markdown", async () => {
  const delimit = fc.constantFrom(
    formatCodeSpan,
    String,
    (text) => `\\(x=${text}\\)`,
    (text) => `$$x=${text}$$`,
  );
  await fc.assert(
    fc.property(
      markupText,
      markupText,
      delimit,
      fc.constantFrom("paragraph", "table"),
      (first, second, format, kind) => {
        const text = (format(first) + format(second)).replace(/\s+/g, " ").trim();
        expect(marked(renderParts([createPart(kind, text)]))).not.toMatch(/<(img|a|h\d|pre)\b/);
      },
    ),
    { ...PROPERTY_OPTIONS, numRuns: 1500 },
  );
});

test.each([
  "\\frac{1",
  "\\href{javascript:x}{y}",
  "\\includegraphics{x.png}",
  "\\style{color:red}{x}",
  "\\ref{x}",
  "\\def\\a{\\a}\\a",
])("the formula %s is shown as code in HTML", (formula) =>
  expect(renderInlineHtml(`\\(${formula}\\)`)).toBe(`<code>\\(${formula}\\)</code>`),
);

test("markup in a formula or code is escaped in HTML", () => {
  expect(renderInlineHtml("\\(\\text{<img src=x>}\\) `<img>` \\(\\operatorname{<img>}\\)")).not.toContain("<img");
});

test("the terminal unescapes prose that resembles a formula", () => {
  expect(renderMarkdown("\\[a = b\\] costs $5 \\* 2 or $6", 80)).toBe("[a = b] costs $5 * 2 or $6");
});
