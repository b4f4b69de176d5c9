import { capitalizeFirst, toSingleLine, truncateText } from "../../src/text/sanitize.ts";
import { URL_IN_TEXT } from "../../src/text/url.ts";
import type { PlanSection } from "../../src/types.ts";

export interface SignalMatch<Signal> {
  signal: Signal;
  /** The rest of the signal's line. */
  detail: string;
  lines: string[];
}

const DECORATION = /^[\s>#*_`"'“”[(-]+/;
const LIST_MARKER = /^\s*(?:[-*•+]\s+|[*_]*\(?(?:\d{1,2}|[a-f])(?:[.):][*_]*(?:\s+|(?=\D))|、))/i;

const splitLines = (reply: string): string[] =>
  reply.split("\n").filter((line) => line.trim() && !/^\s*(```|~~~)\w*\s*$/.test(line));

/**
 * Finds the first line of `reply` with one of `signals` as its prefix. The first word of a prose sentence does
 * not match.
 */
export function parseSignal<Signal extends string>(
  reply: string,
  signals: readonly Signal[],
): SignalMatch<Signal> | undefined {
  const lines = splitLines(reply);
  for (const [index, line] of lines.entries()) {
    const undecoratedLine = line.replace(DECORATION, "");
    for (const signal of signals) {
      const signalText = new RegExp(
        `^${signal.replace("_", String.raw`(?:\\?_| |-)`)}(?![\\p{L}\\p{N}])[*_\`"'”\\])]*`,
        "iu",
      ).exec(undecoratedLine)?.[0];
      const rest = undecoratedLine.slice(signalText?.length);
      const isPrefix = signalText && (/^\s*([:：]|[.!–—-][*_`]*(\s|$)|$)/.test(rest) || signalText.startsWith(signal));
      if (isPrefix)
        return { signal, detail: rest.replace(/^\s*[:：.!,–—-]?[*_`]*\s*/, ""), lines: lines.slice(index + 1) };
    }
  }
  return undefined;
}

/** Removes Markdown emphasis and enclosing quotation marks from `text`. */
export function stripDecoration(text: string): string {
  const plainText = toSingleLine(text.replace(/\*+|`+|^\s*#+\s|(?<!\w)_+|_+(?!\w)/g, "")).replace(/"{2,}/g, '"');
  return plainText
    .replace(/^["“'<[]([^"“”<>[\]]*)["”'>\]][.,]?$/, "$1")
    .replace(/^"([^"]*)$|^([^"]*)"$/, "$1$2")
    .trim();
}

export const parseListItems = (lines: string[]): string[] =>
  lines
    .filter((line) => LIST_MARKER.test(line))
    .map((line) => stripDecoration(line.replace(LIST_MARKER, "")))
    .filter(Boolean);

const PLACEHOLDER =
  /^(section |first |second |third )?(heading|(web )?(search )?query|search words|\.\.\.|…|[-: ]+)( \d)?$/i;

/** Limits for a plan that the model wrote. */
const PLAN_LIMITS = { headingLength: 90, queryCount: 2, queryLength: 200 };
export const NO_PLAN_LIMITS = { headingLength: Infinity, queryCount: Infinity, queryLength: Infinity };

function parsePlanLine(line: string, limits = PLAN_LIMITS): PlanSection[] {
  const fields = line
    .replace(LIST_MARKER, "")
    .split(/[|｜]/)
    .map((field) => stripDecoration(stripDecoration(field).replace(/^(heading|search query|query|search)\s*:\s*/i, "")))
    .filter((field) => /[\p{L}\p{N}]/u.test(field));
  const [first = "", ...rest] = fields.filter((field) => !PLACEHOLDER.test(field));
  // A model-generated URL is unverified, so it is not used as a heading or a query.
  const heading = truncateText(
    toSingleLine(first.replace(URL_IN_TEXT, "").replace(/\[\d+\]/g, "")).replace(/[:：.]$/, ""),
    limits.headingLength,
  );
  const searchQueries = rest.filter((query) => toSingleLine(query.replace(URL_IN_TEXT, "")));
  const queries = (searchQueries.length > 0 ? searchQueries.slice(0, limits.queryCount) : [first]).map((query) =>
    truncateText(query, limits.queryLength),
  );
  return heading ? [{ heading: capitalizeFirst(heading), queries }] : [];
}

/** Parses `heading | query` lines. A query without a heading is also the heading. Surrounding prose is ignored. */
export function parsePlanLines(lines: string[], limits = PLAN_LIMITS): PlanSection[] {
  // Bullets between numbered lines are details of those lines.
  const isNumbered = lines.some((line) => /^\W*\d/.test(line));
  const isItem = (line: string): boolean => LIST_MARKER.test(line) && !(isNumbered && /^\s*[-*•+]\s/.test(line));
  const planLines = lines.filter((line) => /[|｜]/.test(line) || isItem(line));
  return planLines.flatMap((line) => parsePlanLine(line, limits));
}

export const splitReplyLines = (reply: string, isTruncated: boolean): string[] => {
  const lines = splitLines(reply);
  return isTruncated && lines.length > 2 ? lines.slice(0, -1) : lines;
};

/** Parses the lines after a signal. If they contain no list, each short line is a query. */
export function parsePlan({ detail, lines }: SignalMatch<string>): PlanSection[] {
  const allLines = [...detail.split(/\s(?=\d\.\s)/), ...lines];
  const listedSections = parsePlanLines(allLines);
  return listedSections.length > 0
    ? listedSections
    : allLines.filter((line) => line.length < 120 && !/[.:]\s*$/.test(line)).flatMap((line) => parsePlanLine(line));
}
