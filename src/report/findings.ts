import type { Findings } from "../types.ts";
import { buildLayout, formatGap, formatPosition } from "./render/layout.ts";
import { renderPartsAsMarkdown, renderReportAsMarkdown } from "./render/markdown.ts";
import type { Report } from "./types.ts";

export const hasFindings = (report: Report): boolean => report.answer.length > 0;

export function buildFindings(report: Report | undefined): Findings {
  if (!report) return { markdown: "", summary: "", sources: [], claims: [], removed: [], gaps: [] };
  const layout = buildLayout(report);
  return {
    markdown: hasFindings(report) ? renderReportAsMarkdown(report) : "",
    summary: renderPartsAsMarkdown(report.answer, layout),
    sources: layout.sources.map(({ number, title, url }) => ({ number, title, url })),
    claims: layout.claims.map(({ text, verdict, note, citations }) => ({
      text,
      verdict,
      ...(note && { note }),
      citations: citations.map((citation) => {
        const locator = formatPosition(citation, layout.labels);
        return { source: layout.getSourceNumber(citation), quote: citation.quote, ...(locator && { locator }) };
      }),
    })),
    removed: report.removed,
    gaps: report.gaps.map((gap) => formatGap(gap, layout.labels)),
  };
}
