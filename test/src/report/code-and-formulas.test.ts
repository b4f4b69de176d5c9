import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { extractPage } from "../../../src/documents/extract.ts";
import { renderMarkdown } from "../../../ui/terminal/render-markdown.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const FORMULA = String.raw`F = \frac{1}{2} \rho v^2`;
const CODE_BLOCK = "```python\nfor rows in tables:\n    print(rows[1])\n```";

async function researchPage(pageText, reply) {
  const text = `The Varnholm manual describes the wind load on the lighthouse tower.\n\n${pageText}`;
  const pages = [{ url: "https://coast.example/manual", title: "Varnholm manual", text }];
  const { research, model } = await createTestEnvironment({ pages, script: { writer: reply } });
  const result = await research("What does the Varnholm manual say about the wind load?");
  const readHtml = () => readFileSync(join(result.folder, "report.html"), "utf8");
  return { ...result, readHtml, prompt: model.getCalls("writer")[0].prompt };
}

test("a code block stays intact from the page to every output format", async () => {
  const { prompt, summary, markdown, readHtml } = await researchPage(
    `The script prints the wind load:\n\n${CODE_BLOCK}`,
    `The script prints the wind load:\n\n${CODE_BLOCK}\n[1]`,
  );
  expect(prompt).toContain("  for rows in tables:\n      print(rows[1])\n  ```");
  expect(summary).toBe(`The script prints the wind load:\n\n${CODE_BLOCK}\n\n[1]`);
  expect(renderMarkdown(markdown, 80)).toContain("for rows in tables:\n    print(rows[1])");
  expect(readHtml()).toContain("<pre><code>for rows in tables:\n    print(rows[1])</code></pre>");
});

test("an HTML page keeps the lines of <pre> and the extent of <code>", async () => {
  const content = Buffer.from("<article><p>Read <code>rows[2]</code> first.</p><pre>if a:\n  b[1]</pre></article>");
  const { blocks } = await extractPage({ url: "https://coast.example/", title: "", contentType: "text/html", content });
  expect(blocks.map(({ text }) => text)).toEqual(["Read `rows[2]` first.\n```\nif a:\n  b[1]\n```"]);
});

test("a code span stays intact from the page to every output format", async () => {
  const sentence = "The wind load is in `loads = [1, 2]` and `rows[2]`.";
  const { prompt, summary, readHtml } = await researchPage(sentence, `${sentence} [1]`);
  expect(prompt).toContain(sentence);
  expect(summary).toBe(`${sentence} [1]`);
  expect(readHtml()).toContain("<code>loads = [1, 2]</code>");
});

test.each([`\\(${FORMULA}\\)`, `\\[${FORMULA}\\]`, `$$${FORMULA}$$`, `$${FORMULA}$`, "$a*b*c_{1} = \\frac{x}{2}\\,y$"])(
  "the formula %s stays intact from the page to every output format",
  async (formula) => {
    const sentence = `The wind load is ${formula} on the tower.`;
    const { prompt, summary, markdown, readHtml } = await researchPage(sentence, `${sentence} [1]`);
    expect(prompt).toContain(sentence);
    expect(summary).toBe(`${sentence} [1]`);
    expect(renderMarkdown(markdown, 100)).toContain(sentence);
    expect(readHtml()).toMatch(/<span class="supported">The wind load is <math.*<mfrac>/);
  },
);

test("code and formulas that the source does not hold are removed or replaced, with a reason", async () => {
  const { summary, removed } = await researchPage(
    `The wind load is \\(${FORMULA}\\) on the tower.\n\n${CODE_BLOCK}`,
    `The Varnholm manual describes the wind load on the lighthouse tower [1]. The wind load is \\(F = \\rho v^2\\) on the tower [1].
Run this:\n\n${CODE_BLOCK.replace("[1]", "[2]")}`,
  );
  expect(summary).toBe(
    `The Varnholm manual describes the wind load on the lighthouse tower. [1] “The wind load is \\(${FORMULA}\\) on the tower.” [1]`,
  );
  expect(removed.map(({ reason }) => reason)).toEqual([
    "the code for rows in tables: print(rows[2]) is not in the source",
    "the formula F = \\rho v^2 is not in the source",
  ]);
});
