import { mergePatterns } from "../../language/registry.ts";
import { extractTerms } from "../../text/terms.ts";
import { extractUrls } from "../../text/url.ts";
import { containsVerbatim, parseBlock, type Segment } from "../../text/verbatim.ts";
import type { Passage, Quote } from "../../types.ts";
import { extractNameTerms } from "../names.ts";
import type { Reranker } from "../ranking/reranker.ts";
import type { EntailmentChecker } from "./entailment-checker.ts";
import { extractQuantities, findViolation, isTranslation } from "./exact-rules.ts";
import { computeCoverage, extractKeys, findClosestSentence, listPremises, quotePassage } from "./premises.ts";
import { describeMismatch, quoteContent } from "./verbatim-match.ts";

export interface VerificationScope {
  /** The passages that a claim can be cited to. */
  pool: Passage[];
  question: string;
  /** `question` in the vocabulary of the documents, to which a passage can be relevant instead. */
  expandedQuery?: string;
  language?: string;
  neighbours(passage: Passage): Passage[];
  entailmentChecker: EntailmentChecker;
  reranker: Reranker;
}

export interface ClaimInput {
  text: string;
  /** Set if the claim is a table row. */
  cells?: string[];
  cited: Passage[];
}

/** Without quotes, the sentence states no fact. */
export interface AcceptedClaim {
  quotes: Quote[];
  /** Set if the claim is supported only without its last clause. */
  shortenedText?: string;
}

export interface RejectedClaim {
  reason: string;
  /** The source's sentence on the same point, which can be quoted instead. */
  replacement?: Quote;
}

const MIN_ENTAILMENT_PROBABILITY = 0.85;
const MIN_REPLACEMENT_COVERAGE = 0.5;
const MAX_SIGNPOST_KEY_COUNT = 7;
const MIN_SHORTENED_KEY_COUNT = 4;
const TRAILING_CLAUSE = new RegExp(mergePatterns("trailingClauses"), "gi");
const OPEN_CLAUSE = new RegExp(mergePatterns("subordinateOpeners"), "i");
const SIGNPOST = new RegExp(mergePatterns("signposts"), "i");

function statesNoFact(claim: string, question: string): boolean {
  const questionTerms = new Set(extractTerms(question));
  const hasValue =
    containsVerbatim(claim) ||
    extractQuantities(claim).length > 0 ||
    extractNameTerms(claim).some((term) => !questionTerms.has(term)) ||
    /\S\.\S|["“„«「]/.test(claim) ||
    extractUrls(claim).length > 0;
  const isSignpost = SIGNPOST.test(claim) && extractKeys(claim).size <= MAX_SIGNPOST_KEY_COUNT;
  return !hasValue && (isSignpost || /[:：?？]$/.test(claim));
}

/** One source must contain the whole code block or formula. Cited sources are tried first. */
function verifyBlock(block: Segment, cited: Passage[], scope: VerificationScope): AcceptedClaim | RejectedClaim {
  for (const passages of Map.groupBy([...cited, ...scope.pool], ({ source }) => source.id).values()) {
    const quotes = quoteContent(block.content, [...passages, ...passages.flatMap(scope.neighbours)]);
    if (quotes.length > 0) return { quotes };
  }
  return { reason: describeMismatch(block) };
}

/** Returns the first of `premises` that passes the exact rules and entails the claim. */
export async function findSupport(
  { text, cells }: Omit<ClaimInput, "cited">,
  premises: Quote[][],
  scope: VerificationScope,
): Promise<AcceptedClaim | RejectedClaim> {
  const violations = premises.map((premise) => findViolation(text, premise, scope));
  const eligible = premises.filter((_, index) => !violations[index]);
  // The first premise usually passes, so the others are scored only if it fails.
  for (const batch of [eligible.slice(0, 1), eligible.slice(1)]) {
    const scores = await scope.entailmentChecker.check(
      batch.map((premise) => ({ claim: text, cells, premise })),
      scope.language,
    );
    const quotes = batch[scores.findIndex((score) => score >= MIN_ENTAILMENT_PROBABILITY)];
    if (quotes) return { quotes };
  }
  return { reason: (eligible.length === 0 && violations[0]) || "no passage was found to support it" };
}

/** `sentence` cut before each of its last two trailing clauses, longest first. */
export function listShortenedTexts(sentence: string): string[] {
  if (containsVerbatim(sentence)) return [];
  return [...sentence.matchAll(TRAILING_CLAUSE)]
    .map(({ index }) => `${sentence.slice(0, index)}.`)
    .filter((text) => extractKeys(text).size >= MIN_SHORTENED_KEY_COUNT && !OPEN_CLAUSE.test(text))
    .filter((text) => (text.match(/["“”()]/g) ?? []).length % 2 === 0)
    .slice(-2)
    .reverse();
}

export async function verifyClaim(claim: ClaimInput, scope: VerificationScope): Promise<AcceptedClaim | RejectedClaim> {
  const { text, cited } = claim;
  const block = parseBlock(text);
  if (block) return verifyBlock(block, cited, scope);
  if (cited.length === 0 && statesNoFact(text, scope.question)) return { quotes: [] };
  const complements = [...cited, ...cited.flatMap(scope.neighbours), ...scope.pool];
  const premises = listPremises(text, { cited, alternatives: scope.pool, complements });
  const result = await findSupport(claim, premises, scope);
  if ("quotes" in result) return result;
  for (const shortenedText of claim.cells ? [] : listShortenedTexts(text)) {
    const narrowPremises = listPremises(shortenedText, { cited, alternatives: scope.pool, complements: [] });
    const support = await findSupport({ text: shortenedText }, narrowPremises.slice(0, 2), scope);
    if ("quotes" in support) return { ...support, shortenedText };
  }
  const closest = findClosestSentence(text, premises[0]?.map(({ passage }) => passage) ?? []);
  const isOnSamePoint = closest && computeCoverage(text, [closest]) >= MIN_REPLACEMENT_COVERAGE;
  // A translation shares no words with its source, so the citation decides.
  const translated = cited.find((passage) => isTranslation(text, passage.text, scope.language));
  return { ...result, replacement: isOnSamePoint ? closest : translated && quotePassage(translated) };
}
