import { splitSentences } from "../../text/sentences.ts";
import { countSharedTerms, extractKeywords, extractTerms, stemWord } from "../../text/terms.ts";
import type { Passage, QuerySafePassage } from "../../types.ts";
import { extractNameTerms, extractProperNames, isAdjective } from "../names.ts";
import type { Candidate, RankedPassage } from "./lexical-ranking.ts";
import { isSubjectMissing } from "./relevance.ts";
import type { RankingRequest } from "./reranker.ts";

/** A name that can lead from the question's subject to the page with the answer. */
export interface Link {
  name: string;
  /** The name, with the keywords of the question that its sentence lacks. */
  query: string;
  /** The passage that contains the name. */
  bridge: Passage;
}

const BRIDGE_COUNT = 3;
const MAX_QUERY_KEYWORDS = 6;
/** In shared terms: the bonus of a name that the model's reply contains, and of a page whose title is in the question. */
const BONUS = { reply: 3, subjectPage: 2 };

/** The terms of a page's title, without a site name or a parenthesis. */
export const extractTitleTerms = ({ source }: Passage): string[] =>
  extractTerms(source.title.replace(/\s*(\(| [-–|] ).*/, ""));

/** The new names in the best passages of `ranking`, the likeliest first. `reply` is the model's unverified answer. */
export function extractLinks(question: string, ranking: QuerySafePassage[], reply = ""): Link[] {
  const keywords = extractKeywords(question);
  const questionTerms = new Set(keywords.map(stemWord));
  const replyTerms = new Set(extractTerms(reply));
  const isSubjectPage = (passage: Passage): boolean => new Set(extractTitleTerms(passage)).isSubsetOf(questionTerms);
  const subjectPassages = ranking.filter((passage) => !isSubjectMissing(question, [passage]));
  const bridges = new Set([
    ...(subjectPassages.length > 0 ? subjectPassages : ranking).slice(0, BRIDGE_COUNT),
    ...ranking.filter(isSubjectPage).slice(0, 2),
  ]);
  const links = [...bridges].flatMap((bridge) =>
    splitSentences(bridge.text).flatMap((sentence) => {
      const sentenceTerms = new Set([...extractTerms(sentence), ...extractTitleTerms(bridge)]);
      const missingKeywords = keywords
        .filter((word) => !sentenceTerms.has(stemWord(word)))
        .slice(0, MAX_QUERY_KEYWORDS);
      const sentenceScore =
        countSharedTerms(questionTerms, sentenceTerms) + (isSubjectPage(bridge) ? BONUS.subjectPage : 0);
      return extractProperNames(sentence)
        .filter(
          (name) =>
            countSharedTerms(name.words.map(stemWord), questionTerms) <= name.words.length / 2 &&
            !isAdjective(name, sentence),
        )
        .map(({ text, words }) => ({
          name: words.join(" "),
          query: [text, ...missingKeywords].join(" "),
          bridge,
          score: sentenceScore + (words.every((word) => replyTerms.has(stemWord(word))) ? BONUS.reply : 0),
        }));
    }),
  );
  links.sort((a, b) => b.score - a.score);
  return links.filter(({ name }, index) => links.findIndex((other) => other.name === name) === index);
}

/** Returns a request to rank the passages of the pages whose title contains the link's `name`. */
export function createLinkRankingRequest({ name, query, bridge }: Link, candidates: Candidate[]): RankingRequest {
  const nameTerms = new Set(extractTerms(name));
  const isAboutName = ({ passage }: Candidate): boolean =>
    passage.source.id !== bridge.source.id && nameTerms.isSubsetOf(new Set(extractTitleTerms(passage)));
  return { query: { queries: [query] }, candidates: candidates.filter(isAboutName) };
}

/** The factors on the score of a passage that does not mention the question's subject. */
const CHAIN_FACTORS = { titleLink: 2.5, nameLink: 1, unlinked: 0.3 };

/**
 * The reranker scores each passage alone, so it prefers a look-alike about another entity to the second hop. This raises
 * the pages that the subject's best passages name, and lowers those that share no name with them.
 */
export function preferLinkedPassages(question: string, ranking: RankedPassage[]): RankedPassage[] {
  const subjectPassages = ranking
    .map(({ passage }) => passage)
    .filter((passage) => !isSubjectMissing(question, [passage]));
  const subjectPageIds = new Set(subjectPassages.map(({ source }) => source.id));
  if (subjectPageIds.size === 0) return ranking;
  const bridgeTerms = new Set(subjectPassages.slice(0, BRIDGE_COUNT).flatMap(({ text }) => extractNameTerms(text)));
  const getFactor = (passage: Passage): number => {
    if (subjectPageIds.has(passage.source.id)) return 1;
    if (new Set(extractTitleTerms(passage)).isSubsetOf(bridgeTerms)) return CHAIN_FACTORS.titleLink;
    const sharesName = extractNameTerms(`In ${passage.source.title}: ${passage.text}`).some((term) =>
      bridgeTerms.has(term),
    );
    return sharesName ? CHAIN_FACTORS.nameLink : CHAIN_FACTORS.unlinked;
  };
  return ranking
    .map((item) => ({ ...item, score: item.score * getFactor(item.passage) }))
    .sort((a, b) => b.score - a.score);
}
