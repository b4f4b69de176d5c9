import { estimateLanguage, isSameLanguage } from "../../language/estimate-language.ts";
import { extractKeywords, extractTerms, extractWords, stemWord } from "../../text/terms.ts";
import type { Passage } from "../../types.ts";
import { isEnglish } from "../language-group.ts";
import { extractProperNames, hasVariant, isAdjective, type Name, refersToOtherEntity } from "../names.ts";
import { getPassageTerms } from "./lexical-ranking.ts";
import type { Reranker } from "./reranker.ts";

export function containsTerm(passage: Passage, term: string): boolean {
  const { counts, title, heading } = getPassageTerms(passage);
  return counts.has(term) || title.has(term) || heading.has(term);
}

/** The lexical test of a page's relevance. A page in another language passes, since its words cannot be compared. */
export function sharesKeywords(query: string, passages: Passage[], language: string | undefined): boolean {
  const terms = extractKeywords(query).map(stemWord);
  const matchCount = terms.filter((term) => passages.some((passage) => containsTerm(passage, term))).length;
  if (matchCount >= (terms.length > 4 ? 2 : 1)) return true;
  const sample = passages.slice(0, 5).map(({ text }) => text);
  return !isSameLanguage(estimateLanguage(query) ?? language, estimateLanguage(sample.join(" ")));
}

const PASSAGES_PER_PAGE = 3;
/** Reranker logits. A page that only a query found must match it well, since a query can drift from the question. */
const MIN_PAGE_RELEVANCE = { question: -8, query: 0 };

/** The IDs of the pages of `passages` that are off the subject. Empty if the reranker has no model. */
export async function findOffTopicPageIds(
  passages: Passage[],
  texts: { question: string; query: string },
  reranker: Reranker,
): Promise<Set<number>> {
  const pageIds = new Set(passages.map(({ source }) => source.id));
  for (const kind of ["question", "query"] as const) {
    const candidates = passages
      .filter(({ source }) => pageIds.has(source.id))
      .map((passage) => ({ passage, hitRank: 0 }));
    const [ranking = []] = await reranker.rerank([
      { query: { queries: [texts[kind]] }, candidates, maxPerPage: PASSAGES_PER_PAGE },
    ]);
    for (const { passage, relevance = Infinity } of ranking)
      if (relevance >= MIN_PAGE_RELEVANCE[kind]) pageIds.delete(passage.source.id);
  }
  return pageIds;
}

/** The proper names in `question`. Capital letters identify names only in English sentence case. */
export function extractSubjectNames(question: string): Name[] {
  const isTitleCase = extractWords(question).filter((word) => /^\p{Ll}/u.test(word)).length < 2;
  if (isTitleCase || estimateLanguage(question) !== "en") return [];
  return extractProperNames(question).filter((name) => !isAdjective(name, question));
}

export function mentionsName({ source, heading, text }: Passage, name: Name): boolean {
  if (!isEnglish(text)) return true;
  const labelledText = `${source.title} ${heading} ${text}`;
  const terms = new Set(extractTerms(labelledText));
  if (refersToOtherEntity(name, `${source.title}\n${heading}\n${text}`, terms)) return false;
  const words = name.words.slice(name.isSentenceStart ? 1 : 0);
  const matches = words.filter(
    (word) => terms.has(stemWord(word)) || hasVariant({ ...name, words: [word] }, labelledText, terms),
  );
  // A page's title is a short form of a full name, such as "Bill Gates" for "William Henry Gates III".
  const titleTerms = new Set(extractTerms(source.title));
  const isInTitle = words.length > 2 && words.slice(2).some((word) => titleTerms.has(stemWord(word)));
  return (
    matches.length > words.length / 2 || isInTitle || terms.has(words.map((word) => word[0]?.toLowerCase()).join(""))
  );
}

/** True if `question` has proper names and `passages` mention none of them. */
export function isSubjectMissing(question: string, passages: Passage[]): boolean {
  const names = extractSubjectNames(question);
  return names.length > 0 && !names.some((name) => passages.some((passage) => mentionsName(passage, name)));
}

const IDENTIFIER = /\b(\p{Lu}{1,6})-?(\d+)\b/gu;

/** True if `passages` have only other members of a series that `question` names, such as VP-25 for VP-42. */
export function lacksIdentifier(question: string, passages: Passage[]): boolean {
  const text = passages.map(({ source, heading, text }) => `${source.title} ${heading} ${text}`).join(" ");
  const numbersBySeries = Map.groupBy(text.matchAll(IDENTIFIER), ([, series]) => series);
  return question
    .matchAll(IDENTIFIER)
    .some(([, series, number]) => numbersBySeries.get(series)?.every((match) => match[2] !== number));
}
