import { createTitle } from "../../agents/shared/request.ts";
import { formatReason, type ReasonCode } from "../../src/reasons.ts";
import { buildFindings, hasFindings } from "../../src/report/findings.ts";
import { countBodyWords, limitBodyLength } from "../../src/report/length.ts";
import type { Claim, Gap, Report, Section } from "../../src/report/types.ts";
import { toSingleLine } from "../../src/text/sanitize.ts";
import { getHostname, URL_IN_TEXT } from "../../src/text/url.ts";
import { isRequestedSection } from "../research/section-evidence.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { RunState, StateUpdate } from "../state.ts";

const MAX_TITLE_CHARS = 200;
/** Pages dropped for these reasons were excluded deliberately, so they are not reported as gaps. */
const EXCLUSION_CODES = new Set<ReasonCode>([
  "irrelevant",
  "off_topic",
  "duplicate",
  "low_content",
  "blocked_domain",
  "outside_site",
  "too_old",
]);

function createReportTitle({ clarifications }: RunState, { request }: RunContext): string {
  const clarifiedAnswer = clarifications.at(-1)?.answer;
  const title = createTitle(request.text, MAX_TITLE_CHARS);
  return clarifiedAnswer ? `${title} (${createTitle(clarifiedAnswer, 80)})` : title;
}

function collectGaps(sections: Section[], state: RunState, context: RunContext): Gap[] {
  const { searchService, documentIndexer, evidencePool } = context;
  // Queries and error messages are not verified, so URLs in them are redacted.
  const redactUrls = (text: string): string => toSingleLine(text.replace(URL_IN_TEXT, "…"));
  const unreadPages = evidencePool.listPageRecords().flatMap(({ url, dropped, note }) => {
    const reason = note ?? dropped;
    return reason && !EXCLUSION_CODES.has(reason.code)
      ? { subject: getHostname(url), reason: formatReason(reason) }
      : [];
  });
  // The user's files come first, because the layout lists only the first entries.
  const unreadSources = [
    ...documentIndexer
      .listSkippedFiles()
      .map(({ title, reason }) => ({ subject: title, reason: formatReason(reason) })),
    ...new Map(unreadPages.map((page) => [JSON.stringify(page), page])).values(),
  ];
  const hasNoContent = sections.every(({ parts }) => parts.length === 0);
  // A section that only the strategist planned is not a gap.
  const unansweredSections = hasNoContent
    ? [{ heading: createReportTitle(state, context), removed: sections.flatMap(({ removed }) => removed) }]
    : sections.filter(
        ({ heading, parts, isCovered }) =>
          parts.length === 0 && !isCovered && heading && isRequestedSection(heading, state, context),
      );
  const gaps: Gap[] = [
    ...unansweredSections.map(({ heading, removed }) => ({
      kind: "unanswered" as const,
      subject: heading,
      ...(removed.length > 0 && { reason: "nothing that the model wrote passed the check" }),
    })),
    ...sections
      .flatMap(({ unansweredParts = [] }) => unansweredParts)
      .map((part) => ({ kind: "unanswered" as const, subject: redactUrls(part) })),
    ...searchService.listFailedSearches().map(({ query, error }) => ({
      kind: "searchFailed" as const,
      subject: redactUrls(query),
      reason: redactUrls(error),
    })),
    ...unreadSources.map((page) => ({ kind: "unread" as const, ...page })),
  ];
  return hasNoContent
    ? [...gaps, ...state.searched.map((query) => ({ kind: "tried" as const, subject: redactUrls(query) }))]
    : gaps;
}

function deduplicatePairs(pairs: [Claim, Claim][]): [Claim, Claim][] {
  return [
    ...new Map(
      pairs.map((pair) => [
        pair
          .map(({ text }) => text)
          .sort()
          .join(),
        pair,
      ]),
    ).values(),
  ];
}

function applyLength(report: Report, { request: { length }, emit }: RunContext): void {
  if (!length) return;
  Object.assign(report, limitBodyLength(report, length));
  const wordCount = countBodyWords(report);
  if (wordCount >= length.minWords && wordCount <= length.maxWords) return;
  const reason =
    wordCount < length.minWords
      ? "no more verified sentences were available within the limit"
      : "no verified sentence is shorter";
  emit({ type: "notice", message: `The report has ${wordCount} words instead of ${length.targetWords}: ${reason}.` });
}

/** The report of a run whose input has no research subject. */
export const createEmptyReport = (input: string): Report => ({
  title: createTitle(input, MAX_TITLE_CHARS),
  answer: [],
  sections: [],
  disagreements: [],
  gaps: [
    { kind: "unanswered", subject: createTitle(input, MAX_TITLE_CHARS), reason: "the request has no research subject" },
  ],
  removed: [],
  pagesRead: 0,
});

/** The writer titles each section alone, so two can get the same heading. */
const mergeEqualHeadings = (sections: Section[]): Report["sections"] =>
  [...Map.groupBy(sections, ({ heading }) => heading.toLowerCase()).values()].map((group) => ({
    heading: group[0]?.heading ?? "",
    parts: group.flatMap(({ parts }) => parts),
  }));

/** Without a verified lead, the first sentence of the first section opens the report. */
function extractOpening(sections: Section[]): Pick<Report, "answer" | "sections"> {
  const [first, ...others] = mergeEqualHeadings(sections);
  if (!first) return { answer: [], sections: [] };
  if (!first.heading || others.length === 0) return { answer: first.parts, sections: others };
  const [part, ...otherParts] = first.parts;
  const [claim, ...otherClaims] = part?.lines[0] ?? [];
  if (part?.kind !== "paragraph" || !claim || otherClaims.length === 0)
    return { answer: first.parts, sections: others };
  return {
    answer: [{ ...part, lines: [[claim]] }],
    sections: [{ ...first, parts: [{ ...part, lines: [otherClaims] }, ...otherParts] }, ...others],
  };
}

/** Assembles the verified sections, and saves the report. */
export async function runPublishNode(state: RunState, context: RunContext): Promise<StateUpdate> {
  const { run, store, journal, documentIndexer, evidencePool, runFiles } = context;
  await documentIndexer.indexDocuments();
  const sections = journal.listSections(state.sections.length);
  const nonEmptySections = sections.filter(({ parts }) => parts.length > 0);
  const report: Report = {
    title: createReportTitle(state, context),
    language: context.language,
    ...extractOpening(nonEmptySections),
    disagreements: deduplicatePairs(nonEmptySections.flatMap(({ disagreements }) => disagreements)),
    gaps: collectGaps(sections, state, context),
    removed: sections.flatMap(({ removed }) => removed),
    pagesRead: evidencePool.countPages(),
  };
  if (hasFindings(report)) applyLength(report, context);
  store.runs.saveReport(run.id, report);
  if (hasFindings(report)) runFiles.writeReport();
  return { summary: buildFindings(report).summary };
}
