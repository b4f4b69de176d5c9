import stringWidth from "string-width";
import { expect, test } from "vitest";
import { renderMarkdown } from "../../../ui/terminal/render-markdown.ts";

test.each([20, 40, 80, 120])("a report fits %d columns, with its links", (columns) => {
  const row = `| ${"灯塔很高".repeat(8)} | ${"long words ".repeat(12)} | 47 [1] |`;
  const renderedText = renderMarkdown(
    `# ${"灯塔".repeat(40)}\n\n| a | b | c |\n|---|---|---|\n${row}\n\n1. [Tower](https://coast.example/a) ${"x".repeat(150)}`,
    columns,
  );
  expect(Math.max(...renderedText.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
  expect(renderedText).toContain("\u001b]8;;https://coast.example/a");
});
