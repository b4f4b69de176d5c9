import { expect, test } from "vitest";
import { FOOTERS_BY_LANGUAGE } from "../../../../src/language/report-labels.ts";
import { renderHtml } from "../../../../src/report/render/html.ts";
import { buildLayout } from "../../../../src/report/render/layout.ts";
import { renderReportAsMarkdown } from "../../../../src/report/render/markdown.ts";
import { createReport } from "../create-report.ts";

test.each(Object.keys(FOOTERS_BY_LANGUAGE))("a new report in %s has three counts and no dagger", (language) => {
  const report = createReport({ language });
  expect(buildLayout(report).footer.match(/\d+/g)).toEqual(["5", "1", "2"]);
  expect(renderReportAsMarkdown(report) + renderHtml(report)).not.toContain("†");
});

test("a language without labels gets the English footer, which states the verification method", () => {
  expect(buildLayout(createReport({ language: "sv" })).footer).toMatch(/^Pages read: 5\..*entailment model\.$/);
});

test("a report of the word-overlap check keeps its footer", () => {
  expect(buildLayout(createReport({ usesOverlapCheck: true })).footer).toBe(
    "Pages read: 5. Sentences checked against them: 3. Marked † for weak support: 0. Removed: 2.",
  );
});

test("a weak claim keeps its mark and legend", () => {
  const report = createReport({}, { verdict: "weak", note: "it is a loose paraphrase" });
  expect(renderReportAsMarkdown(report)).toMatch(/\[1\]†.*Marked † for weak support: 1\./s);
  expect(renderHtml(report)).toMatch(/† weak support: it is a loose paraphrase.*Marked † for weak support: 1\./s);
});
