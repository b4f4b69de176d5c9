import { join } from "node:path";
import { expect, test } from "vitest";
import { isReportFile } from "../../../src/documents/generated-output.ts";
import { FOOTERS_BY_LANGUAGE } from "../../../src/language/report-labels.ts";
import { renderHtml } from "../../../src/report/render/html.ts";
import { renderReportAsMarkdown } from "../../../src/report/render/markdown.ts";
import { createTempDirectory } from "../../support/test-environment.ts";
import { createReport } from "../report/create-report.ts";

const isReportText = (text) =>
  isReportFile(Buffer.from(join(createTempDirectory({ file: text }), "file")), Buffer.byteLength(text));

test.each(Object.keys(FOOTERS_BY_LANGUAGE))("reports in %s are recognized with either footer", (language) => {
  for (const usesOverlapCheck of [false, true])
    for (const renderReport of [renderReportAsMarkdown, renderHtml])
      expect(isReportText(renderReport(createReport({ language, usesOverlapCheck })))).toBe(true);
});

test("a user's document with a link list and three counts is not a report", () => {
  expect(isReportText("# Notes\n\n1. [Tower](https://coast.example)\n\n*Revised 3 May 2020, version 2.*\n")).toBe(
    false,
  );
});
