import { listCellQuestions, parseComparison } from "../../agents/shared/comparison.ts";
import { parseRequest, splitRequest } from "../../agents/shared/request.ts";
import { isMultiPartQuestion, isSingleFactQuestion } from "../../agents/strategist.ts";
import type { Budget } from "../../src/config/budgets.ts";
import { extractProperNames } from "../../src/evidence/names.ts";
import { toSingleLine, truncateText } from "../../src/text/sanitize.ts";
import { computeSimilarity, extractKeywords, extractTerms, stemWord } from "../../src/text/terms.ts";
import { URL_IN_TEXT } from "../../src/text/url.ts";
import type { PlanSection } from "../../src/types.ts";
import type { OutlineSection, RunState } from "../state.ts";

const MAX_QUERY_CHARS = 240;
const MAX_QUERY_KEYWORDS = 16;

/** Converts `question` to a search query of at most `MAX_QUERY_CHARS` characters. */
export function createQuery(question: string): string {
  const text = parseRequest(question).text || question;
  const textWithoutUrls = toSingleLine(text.replace(URL_IN_TEXT, " ")) || toSingleLine(text);
  if (textWithoutUrls.length <= MAX_QUERY_CHARS) return textWithoutUrls;
  const request = splitRequest(textWithoutUrls);
  const questionKeywords = extractKeywords(request.question);
  // A long question may state its subject at either end.
  questionKeywords.splice(MAX_QUERY_KEYWORDS / 2, questionKeywords.length - MAX_QUERY_KEYWORDS);
  const keywords = extractKeywords(`${questionKeywords.join(" ")} ${request.background}`);
  return truncateText(keywords.slice(0, MAX_QUERY_KEYWORDS).join(" "), MAX_QUERY_CHARS);
}

/** Returns true if `query` only rewords `earlierQuery`. A query with a new name or number is never a duplicate. */
export function isDuplicateQuery(query: string, earlierQuery: string): boolean {
  const [terms, earlierTerms] = [new Set(extractTerms(query)), new Set(extractTerms(earlierQuery))];
  if (terms.size === 0) return query.toLowerCase() === earlierQuery.toLowerCase();
  const newKeywords = extractKeywords(query).filter((word) => !earlierTerms.has(stemWord(word)));
  const extractSymbols = (text: string): string =>
    (text.match(/\b\p{Lu}\b|[+#]+/gu) ?? [])
      .sort()
      .join()
      .replace(/^[AI]$/, "");
  return (
    computeSimilarity(terms, earlierTerms) >= 0.8 &&
    !newKeywords.some((word) => /[\p{Lu}\d]/u.test(word)) &&
    extractSymbols(query) === extractSymbols(earlierQuery)
  );
}

export const listQueries = ({ sections, searched }: Pick<RunState, "sections" | "searched">): string[] => [
  ...new Set([...searched, ...sections.flatMap(({ queries, extraQueries }) => [...queries, ...extraQueries])]),
];

export const isSingleFactRun = ({ question, sections }: RunState): boolean =>
  sections.length === 1 && isSingleFactQuestion(question);

/** The parts of a question for several facts, if the plan lists them as questions in one section, or the cells of a comparison. */
export function getQuestionParts({ question, sections }: RunState): string[] {
  const comparison = sections.length === 1 && parseComparison(question);
  if (comparison) return listCellQuestions(comparison);
  const parts =
    sections.length === 1 && isMultiPartQuestion(question) ? (sections[0]?.queries.filter(isQuestion) ?? []) : [];
  return parts.length > 1 ? parts : [];
}

export const isQuestion = (text: string): boolean => /[?？]$/.test(text);

export function findClosestSection(sections: OutlineSection[], text: string): OutlineSection | undefined {
  const scoreSimilarity = ({ heading, queries }: OutlineSection): number =>
    computeSimilarity(new Set(extractTerms(text)), new Set(extractTerms(heading))) * 2 +
    computeSimilarity(new Set(extractTerms(text)), new Set(extractTerms(queries.join(" "))));
  return sections.toSorted((a, b) => scoreSimilarity(b) - scoreSimilarity(a))[0];
}

/** Prefixes `query` with the subject of `question`. Returns undefined if `query` already has a subject. */
export function addSubjectToQuery(query: string, question: string): string | undefined {
  const names = extractProperNames(question)
    .slice(0, 3)
    .map(({ text }) => text);
  const subject = names.length > 0 ? names : extractKeywords(createQuery(question)).slice(0, 5);
  const subjectTerms = new Set(extractTerms(names.length > 0 ? names.join(" ") : question));
  const hasSubject = extractTerms(query).some((term) => subjectTerms.has(term)) || extractProperNames(query).length > 0;
  return hasSubject ? undefined : `${subject.join(" ")} ${query}`;
}

export const createEmptySection = (heading: string): OutlineSection => ({
  heading,
  queries: [],
  extraQueries: [],
  pinned: [],
  passageIds: [],
});

/**
 * Adds `proposedSections` to the outline within `budget`. A duplicate query uses no search: in the first plan, its
 * section shares the results of the earlier query; in a later round, it is dropped.
 */
export function extendOutline(
  state: Pick<RunState, "sections" | "searched">,
  proposedSections: PlanSection[],
  budget: Budget,
): OutlineSection[] {
  const sections = structuredClone(state.sections);
  const isFirstPlan = sections.length === 0;
  const knownQueries = listQueries(state);
  const addQuery = (heading: string, query: string): void => {
    const earlierQuery = knownQueries.find((other) => isDuplicateQuery(query, other));
    if (earlierQuery ? !isFirstPlan : knownQueries.length >= budget.maxSearches) return;
    let section = sections.find((other) => isDuplicateQuery(heading, other.heading));
    // After the first plan, a query without a separate heading extends the closest section.
    const isFollowUp = !isFirstPlan && heading.toLowerCase() === query.toLowerCase();
    if (!section && (isFollowUp || sections.length >= budget.maxSections))
      section = findClosestSection(sections, `${heading} ${query}`);
    if (!section) {
      section = createEmptySection(heading);
      sections.push(section);
    }
    if (!section.queries.includes(earlierQuery ?? query)) section.queries.push(earlierQuery ?? query);
    if (!earlierQuery) knownQueries.push(query);
  };
  for (const { heading, queries } of proposedSections) addQuery(heading, queries[0] ?? heading);
  for (const { heading, queries } of proposedSections) for (const query of queries.slice(1)) addQuery(heading, query);
  return sections;
}
