import { mergePatterns } from "../language/registry.ts";
import { splitSentences } from "../text/sentences.ts";
import { computeSimilarity, countSharedTerms, extractTerms, foldText } from "../text/terms.ts";
import { extractFigures } from "./figures.ts";
import { extractNameTerms } from "./names.ts";

const NEGATION = new RegExp(mergePatterns("negationCues"), "i");

export const isNegated = (text: string): boolean => NEGATION.test(text);

const CACHE_SIZE = 5000;
const termSetCache = new Map<string, Set<string>>();

function getTermSet(text: string): Set<string> {
  if (termSetCache.size >= CACHE_SIZE) termSetCache.clear();
  return termSetCache.getOrInsertComputed(text, () => new Set(extractTerms(text)));
}

const computeFactKey = (text: string): string =>
  [
    isNegated(text),
    ...extractFigures(text)
      .map(({ values }) => values[0])
      .sort(),
    ...new Set(extractNameTerms(text).sort()),
  ].join();

/** Statements that differ in a figure, a name or a negation are never equal, because they can be a disagreement. */
export function isSameStatement(first: string, second: string): boolean {
  if (first === second) return true;
  const [firstTerms, secondTerms] = [getTermSet(first), getTermSet(second)];
  // Names are undetectable in caseless scripts, so the term sets must be equal.
  const threshold = /\p{Lu}/u.test(first) ? 0.8 : 1;
  const sharesFirstTerms =
    getTermSet(second).has([...firstTerms][0] ?? "") && firstTerms.has([...secondTerms][0] ?? "");
  return (
    computeSimilarity(firstTerms, secondTerms) >= threshold &&
    sharesFirstTerms &&
    computeFactKey(first) === computeFactKey(second)
  );
}

/** True if `sentence` adds no information to `earlierSentence`. */
export function isRedundant(sentence: string, earlierSentence: string): boolean {
  const [terms, earlierTerms] = [getTermSet(sentence), getTermSet(earlierSentence)];
  const isContained =
    terms.size >= 4 &&
    countSharedTerms(terms, earlierTerms) === terms.size &&
    isNegated(sentence) === isNegated(earlierSentence);
  return isContained || isSameStatement(sentence, earlierSentence);
}

export const createSentenceSet = (texts: string[]): Set<string> =>
  new Set(
    texts.flatMap((text) => text.split("\n").flatMap(splitSentences)).map((sentence) => sentence.replace(/[’‘]/g, "'")),
  );

const MAX_COMPARED_SENTENCES = 200;

/** True if at least 75% of the sentences of `page` occur in `original` and no other is an altered copy. */
export function isDuplicatePage(page: ReadonlySet<string>, original: ReadonlySet<string>): boolean {
  const addedSentences: string[] = [];
  for (const sentence of page)
    if (!original.has(sentence) && addedSentences.push(sentence) > page.size * 0.25) return false;
  const removedSentences = [...original].filter((sentence) => !page.has(sentence)).slice(0, MAX_COMPARED_SENTENCES);
  const isAltered = (sentence: string): boolean =>
    removedSentences.some(
      (other) =>
        foldText(other) !== foldText(sentence) &&
        computeSimilarity(getTermSet(sentence), getTermSet(other)) >= 0.4 &&
        !isSameStatement(sentence, other),
    );
  return addedSentences.length <= MAX_COMPARED_SENTENCES && !addedSentences.some(isAltered);
}
