import { getLabels, type Labels } from "../../language/report-labels.ts";
import { getHostname, isLocalFile } from "../../text/url.ts";
import type { Citation, Claim, Gap, Part, Report } from "../types.ts";

export interface ListedSource {
  number: number;
  title: string;
  url: string;
  /** Site, cited positions and date. */
  details: string[];
}

/** The content that all output formats share. Sources are numbered in order of first citation. */
export interface Layout {
  labels: Labels;
  /** The answer has no heading. */
  sections: { heading: string; parts: Part[] }[];
  claims: Claim[];
  gaps: string[];
  sources: ListedSource[];
  getSourceNumber(citation: Citation): number;
  footer: string;
}

const OCR_LABEL = "OCR";

export const listClaims = (parts: Part[]): Claim[] => parts.flatMap(({ lines }) => lines.flat());

/** Formats the page, slide, sheet and row, or chapter. Returns "" for text that only has a heading. */
export function formatPosition(
  { pdfPage, slide, sheet, row, lastRow, chapter, isOcr }: Citation,
  labels: Labels,
): string {
  return [
    pdfPage && `${labels.page} ${pdfPage}`,
    slide && `${labels.slide} ${slide}`,
    sheet && `${labels.sheet} ${sheet}`,
    row && `${labels.row} ${row}${lastRow ? `–${lastRow}` : ""}`,
    // A title may contain its own label, as in "Chapter 3" or "Appendix".
    chapter && (/^\d+$/.test(chapter) ? `${labels.chapter} ${chapter}` : chapter),
    isOcr && OCR_LABEL,
  ]
    .filter(Boolean)
    .join(", ");
}

export const formatLocator = (citation: Citation, labels: Labels): string =>
  formatPosition(citation, labels) || citation.heading;

/** Lists the cited positions of a downloaded document, with its PDF pages as one list. */
function listPositions(citations: Citation[], labels: Labels): string[] {
  const pages = [...new Set(citations.flatMap(({ pdfPage }) => pdfPage ?? []))].sort((a, b) => a - b);
  if (pages.length === 0) return [...new Set(citations.map((citation) => formatPosition(citation, labels)))];
  return [`${labels.page} ${pages.join(", ")}`, citations.some(({ isOcr }) => isOcr) ? OCR_LABEL : ""];
}

export const formatGap = ({ kind, subject, reason }: Gap, labels: Labels): string =>
  `${labels[kind]}: ${subject}${reason ? ` (${reason})` : ""}`;

const MAX_UNREAD_LISTED = 8;

const fillTemplate = (template: string, values: number[]): string =>
  values.reduce((text, value) => text.replace("{}", String(value)), template);

/** Lists at most `MAX_UNREAD_LISTED` unreadable sources, followed by their total count. */
function summarizeGaps(gaps: Gap[], labels: Labels): Gap[] {
  const unread = gaps.filter(({ kind }) => kind === "unread");
  const omitted = new Set(unread.slice(MAX_UNREAD_LISTED));
  const subject = fillTemplate(labels.unreadTotal, [unread.length, omitted.size]);
  return gaps.flatMap((gap) => {
    if (!omitted.has(gap)) return gap;
    return gap === unread.at(-1) ? { kind: gap.kind, subject } : [];
  });
}

function formatFooter({ pagesRead, removed, usesOverlapCheck }: Report, claims: Claim[], labels: Labels): string {
  const citedCount = claims.filter(({ verdict }) => verdict !== "uncited").length;
  const weakCount = claims.filter(({ verdict }) => verdict === "weak").length;
  // A resumed run can contain weak claims in the sections that an earlier version saved.
  return usesOverlapCheck || weakCount > 0
    ? fillTemplate(labels.overlapFooter, [pagesRead, citedCount + removed.length, weakCount, removed.length])
    : fillTemplate(labels.footer, [pagesRead, citedCount, removed.length]);
}

export function buildLayout(report: Report): Layout {
  const labels = getLabels(report.language);
  const disagreements: Part[] =
    report.disagreements.length > 0 ? [{ kind: "bullets", lines: report.disagreements }] : [];
  const sections = [
    { heading: "", parts: report.answer },
    ...report.sections,
    { heading: labels.disagreements, parts: disagreements },
  ].filter(({ parts }) => parts.length > 0);
  const claims = sections.flatMap(({ parts }) => listClaims(parts));
  // Each locator in a local file is listed as a separate source, so that its number identifies the position.
  const getSourceKey = (citation: Citation): string =>
    citation.source.url + (isLocalFile(citation.source.url) ? ` ${formatLocator(citation, labels)}` : "");
  const groups = new Map<string, [Citation, ...Citation[]]>();
  for (const citation of claims.flatMap(({ citations }) => citations))
    groups.get(getSourceKey(citation))?.push(citation) ?? groups.set(getSourceKey(citation), [citation]);
  const keys = [...groups.keys()];
  const sources = [...groups.values()].map((citations, index): ListedSource => {
    const [firstCitation] = citations;
    const { url, title, date } = firstCitation.source;
    if (isLocalFile(url)) {
      const locator = formatLocator(firstCitation, labels);
      return {
        number: index + 1,
        title: locator ? `${title}, ${locator}` : title,
        url: firstCitation.pdfPage ? `${url}#page=${firstCitation.pdfPage}` : url,
        details: [],
      };
    }
    return {
      number: index + 1,
      title,
      url,
      details: [getHostname(url), ...listPositions(citations, labels), date ?? ""].filter(Boolean),
    };
  });
  return {
    labels,
    sections,
    claims,
    gaps: summarizeGaps(report.gaps, labels).map((gap) => formatGap(gap, labels)),
    sources,
    getSourceNumber: (citation) => keys.indexOf(getSourceKey(citation)) + 1,
    footer: formatFooter(report, claims, labels),
  };
}
