import { findFact } from "../../agents/fact-researcher.ts";
import { createNextHopQuestion } from "../../src/evidence/next-hop.ts";
import type { RankedPassage } from "../../src/evidence/ranking/lexical-ranking.ts";
import { preferLinkedPassages } from "../../src/evidence/ranking/links.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import { EXPANDED_QUERY_OFFSET, MIN_RELEVANCE } from "../../src/evidence/verification/answer-sources.ts";
import { verifyAnswer } from "../../src/evidence/verification/verify-answer.ts";
import type { Passage, QuerySafePassage } from "../../src/types.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { Finding, OutlineSection, RunState } from "../state.ts";
import { getQuestionParts } from "./outline.ts";
import type { Review } from "./review.ts";
import { getClarifiedQuestion, getRankingQuery, listCandidates } from "./section-evidence.ts";

/** A second reading has the linked passages, and then those that the first reading did not show. */
const EVIDENCE_TOKENS = { withoutLinks: 480, withLinks: 760, part: 320 };

/** The passage of a second hop scores far below that of the first. */
const MIN_RELATIVE_SCORE = 0.05;

async function rankEvidence(
  question: string,
  section: OutlineSection,
  state: RunState,
  context: RunContext,
): Promise<RankedPassage[]> {
  const candidates = context.queryFilter.filterCandidates(listCandidates(section, state, context));
  const [ranking = []] = await context.reranker.rerank([{ query: { queries: [question] }, candidates }]);
  return preferLinkedPassages(question, ranking);
}

/** Selects the passages to read for `question`. There are none if the reranker finds no passage relevant. */
async function selectEvidence(
  stepKey: string,
  question: string,
  section: OutlineSection,
  state: RunState,
  context: RunContext,
): Promise<QuerySafePassage[]> {
  const { selectionJournal, queryFilter, store, run } = context;
  selectionJournal.invalidateSelections(stepKey);
  const passageIds = await selectionJournal.getOrCompute(stepKey, async () => {
    const ranking = await rankEvidence(question, section, state, context);
    const offset = state.expandedQuery ? EXPANDED_QUERY_OFFSET : 0;
    const pinned = store.pages.getPassages(section.pinned);
    if (pinned.length === 0 && ranking.every(({ relevance = Infinity }) => relevance + offset < MIN_RELEVANCE.entailed))
      return [];
    const reading = getQuestionParts(state).length > 2 ? "part" : pinned.length > 0 ? "withLinks" : "withoutLinks";
    const defaultTokens = EVIDENCE_TOKENS[reading] * context.measureEvidenceScale();
    const budgetTokens = run.options.evidenceTokens ?? defaultTokens;
    return selectPassages(ranking, {
      budgetTokens,
      pinned,
      used: new Set(state.shown),
      minRelativeScore: MIN_RELATIVE_SCORE,
    }).map(({ id }) => id);
  });
  return queryFilter.filterPassages(store.pages.getPassages(passageIds));
}

export async function reviewQuestion(
  stepKey: string,
  part: string | undefined,
  section: OutlineSection,
  state: RunState,
  context: RunContext,
): Promise<Review> {
  const question = part ?? getClarifiedQuestion(state);
  const passages = await selectEvidence(stepKey, part ?? getRankingQuery(state), section, state, context);
  const finding: Finding = { question, passageIds: passages.map(({ id }) => id) };
  const review: Review = {
    isReadable: true,
    needsMore: true,
    sections: [],
    shownPassages: [],
    replies: [],
    findings: [finding],
    removed: [],
  };
  if (passages.length === 0) return review;
  const brief = { ...context.createBrief(state), ...(part && { question: part }) };
  const { decision, reply } = await findFact(context.model, { key: stepKey, brief, passages });
  const { answer, signal, sections = [] } = decision ?? {};
  const shownPassages = passages.slice(0, reply.shown);
  Object.assign(review, { isReadable: Boolean(decision), sections, shownPassages, replies: [reply.text] });
  // If the researcher neither answered nor declined, the writer answers from the passages.
  if (!answer)
    return signal === "CONTINUE" && sections.length === 0
      ? review
      : { ...review, needsMore: signal === "CONTINUE", findings: undefined };
  const scope = context.createVerificationScope(
    state,
    shownPassages.map(({ id }) => id),
  );
  const hopQueries = section.pinned.length > 0 ? [...section.extraQueries, ...section.queries.slice(1)] : [];
  const result = await verifyAnswer({ ...answer, question, hopQueries }, scope);
  if ("reason" in result) return { ...review, removed: [{ text: answer.sentence, reason: result.reason }] };
  const spans = result.quotes.map(({ passage, text }) => ({
    passageId: passage.id,
    start: passage.text.indexOf(text),
    length: text.length,
  }));
  return {
    ...review,
    needsMore: false,
    findings: [
      {
        ...finding,
        answer: { text: result.text, value: result.value, spans },
      },
    ],
    nextHopQuestion: createNextHopQuestion(question, answer.sentence, answer.span),
  };
}

/**
 * Has the researcher answer a question for one fact, or each part of a question for several, and verifies the answers.
 * Returns nothing if there is no evidence yet, or if some is private and so cannot be shown to the researcher.
 */
export async function reviewFacts(state: RunState, context: RunContext): Promise<Review | undefined> {
  const [section] = state.sections;
  const candidates = section ? listCandidates(section, state, context) : [];
  if (
    !section ||
    candidates.length === 0 ||
    context.queryFilter.filterCandidates(candidates).length < candidates.length
  )
    return undefined;
  const stepKey = `fact ${state.attempts}`;
  const parts = getQuestionParts(state);
  if (parts.length === 0) return reviewQuestion(stepKey, undefined, section, state, context);
  const reviews = await Array.fromAsync(parts.entries(), ([index, part]) =>
    reviewQuestion(`${stepKey} part ${index}`, part, section, state, context),
  );
  return {
    isReadable: reviews.every(({ isReadable }) => isReadable),
    needsMore: false,
    sections: [],
    shownPassages: reviews.flatMap(({ shownPassages }) => shownPassages),
    replies: reviews.flatMap(({ replies }) => replies),
    findings: reviews.every(({ findings }) => findings) ? reviews.flatMap(({ findings = [] }) => findings) : undefined,
    removed: reviews.flatMap(({ removed }) => removed),
  };
}

/** Whether a linked or relevant passage remains that is not among `shownPassages`. */
export async function needsSecondReading(
  shownPassages: Passage[],
  state: RunState,
  context: RunContext,
): Promise<boolean> {
  const [section] = state.sections;
  if (!section) return false;
  const ranking = await rankEvidence(getRankingQuery(state), section, state, context);
  const relevantIds = ranking.flatMap(({ passage, relevance = -Infinity }) =>
    relevance >= MIN_RELEVANCE.entailed ? passage.id : [],
  );
  return [...section.pinned, ...relevantIds].some((id) => !shownPassages.some((passage) => passage.id === id));
}
