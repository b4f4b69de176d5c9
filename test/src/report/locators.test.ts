import { expect, test } from "vitest";
import { FOOTERS_BY_LANGUAGE, getLabels } from "../../../src/language/report-labels.ts";
import { createCitation } from "../../../src/report/citation.ts";
import { buildFindings } from "../../../src/report/findings.ts";
import { renderHtml } from "../../../src/report/render/html.ts";

function createReport(url, locator, quote, language = "en") {
  const source = { id: 1, url, title: "stock", visibility: "public" };
  const passage = { id: 1, position: 0, heading: "Oak", text: "First.\nSecond.\nThird.", source, ...locator };
  const claim = { text: "A claim.", verdict: "supported", citations: [createCitation({ passage, text: quote })] };
  const answer = [{ kind: "paragraph", lines: [[claim]] }];
  return { title: "T", language, answer, sections: [], disagreements: [], gaps: [], removed: [], pagesRead: 1 };
}

test.each([
  [{ sheet: "Oak", row: 4 }, "Second.", "en", "sheet Oak, row 5"],
  [{ sheet: "Oak", row: 4 }, "Second.\nThird.", "de", "Blatt Oak, Zeile 5–6"],
  [{ slide: 3 }, "First.", "fr", "diapositive 3"],
  [{ chapter: "2" }, "First.", "es", "capítulo 2"],
  [{ pdfPage: 2, isOcr: true }, "First.", "en", "OCR"],
])("every format names the locator %o of a file and of a download", (locator, quote, language, expected) => {
  for (const url of ["file:///stock", "https://example.org/stock"]) {
    const report = createReport(url, locator, quote, language);
    const { markdown, claims } = buildFindings(report);
    expect(markdown).toContain(expected);
    expect(renderHtml(report)).toContain(expected);
    expect(claims[0].citations[0].locator).toContain(expected);
  }
});

test.each(Object.keys(FOOTERS_BY_LANGUAGE))("the labels of %s are complete", (language) => {
  const labels = getLabels(language);
  expect(Object.values(labels).every(Boolean)).toBe(true);
  expect(labels.unreadTotal.match(/\{\}/g)).toHaveLength(2);
});
