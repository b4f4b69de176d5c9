import { computeSectionEvidenceTokens, LEAD_EVIDENCE_TOKENS } from "../../src/config/budgets.ts";
import type { Candidate } from "../../src/evidence/ranking/lexical-ranking.ts";
import { isSubjectMissing } from "../../src/evidence/ranking/relevance.ts";
import type { RankingRequest } from "../../src/evidence/ranking/reranker.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import { selectSubjectPassages } from "../../src/evidence/ranking/subject-passages.ts";
import { extractKeys } from "../../src/evidence/verification/premises.ts";
import { isLocalFile } from "../../src/text/url.ts";
import type { QuerySafePassage } from "../../src/types.ts";
import { createSearchError } from "../retrieval/search-service.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { Finding, OutlineSection, RunState, StateUpdate } from "../state.ts";
import { addSubjectToQuery } from "./outline.ts";
import { type SettledSection, settleOutline } from "./settle-outline.ts";

const joinAnswers = ({ clarifications }: RunState): string =>
  clarifications
    .map(({ answer }) => answer)
    .join(" ")
    .trim();

export const getClarifiedQuestion = (state: RunState): string => `${state.question} ${joinAnswers(state)}`.trim();

/** The query that ranks the passages of a run with one section. */
export const getRankingQuery = (state: RunState): string => state.expandedQuery || getClarifiedQuestion(state);

export function listCandidates(section: OutlineSection, state: RunState, context: RunContext): Candidate[] {
  const { reconnaissance, searched, addresses } = state;
  const clarifiedAnswers = joinAnswers(state);
  // After a clarification, the initial search is excluded: its hits cover every interpretation of the question.
  const sharedQueries = context.run.options.agent
    ? searched
    : [reconnaissance].filter((query) => query && !clarifiedAnswers);
  return context.evidencePool.listCandidates(
    [...new Set([...section.queries, ...section.extraQueries, ...sharedQueries])],
    addresses,
    state.expandedQuery,
  );
}

function createRankingRequest(section: OutlineSection, state: RunState, candidates: Candidate[]): RankingRequest {
  const question = getClarifiedQuestion(state);
  if (state.sections.length === 1)
    return { query: { queries: [getRankingQuery(state), ...section.queries] }, candidates };
  const [firstQuery = section.heading] = section.queries;
  const text = addSubjectToQuery(firstQuery, state.question) ?? firstQuery;
  return { query: { queries: [section.heading, ...section.queries], background: question, text }, candidates };
}

/** Returns, for each of `sections`, the passages from which its next queries may be written, best first. */
export async function rankQuerySafePassages(
  sections: OutlineSection[],
  state: RunState,
  context: RunContext,
): Promise<QuerySafePassage[][]> {
  const { queryFilter, reranker } = context;
  const requests = sections.map((section) =>
    createRankingRequest(section, state, queryFilter.filterCandidates(listCandidates(section, state, context))),
  );
  const rankings = await reranker.rerank(requests);
  return rankings.map((ranking) => queryFilter.filterPassages(ranking.map(({ passage }) => passage)));
}

/** After a failed search, an empty result does not show that no evidence exists. */
function throwIfSearchFailed({ searched }: RunState, { searchService }: RunContext): void {
  const error = searchService.listFailedSearches().find(({ query }) => searched.includes(query))?.error;
  if (error) throw createSearchError(error);
}

/** Ends the research phase with the researcher's findings, which the writer prints without reading the passages again. */
export function assignFindings(findings: Finding[], state: RunState, context: RunContext): StateUpdate {
  if (!findings.some(({ answer }) => answer)) throwIfSearchFailed(state, context);
  const passageIds = [...new Set(findings.flatMap((finding) => finding.passageIds))];
  for (const { source } of context.store.pages.getPassages(passageIds))
    if (isLocalFile(source.url)) context.evidencePool.retainDocument(source);
  return { signal: "SUFFICIENT", findings, sections: state.sections.map((section) => ({ ...section, passageIds })) };
}

/** Whether the user approved the plan or named the subject of `heading`. */
export function isRequestedSection(heading: string, state: RunState, { store, run }: RunContext): boolean {
  const requestKeys = extractKeys([getClarifiedQuestion(state), ...store.runs.listNotes(run.id)].join(" "));
  const headingKeys = extractKeys(heading);
  return state.isApproved || (headingKeys.size > 0 && headingKeys.isSubsetOf(requestKeys));
}

const PASSAGES_PER_PAGE = 3;

async function selectSectionPassages(state: RunState, scale: number, context: RunContext): Promise<SettledSection[]> {
  const { run, budget, store, reranker } = context;
  const sectionTokens =
    run.options.evidenceTokens ?? computeSectionEvidenceTokens(budget, state.sections.length, scale);
  const requests = state.sections.map((section) =>
    createRankingRequest(section, state, listCandidates(section, state, context)),
  );
  const rankings = await reranker.rerank(requests);
  const plannedSections = state.sections.map((section, index) => ({
    section,
    ranking: rankings[index] ?? [],
    pinned: store.pages.getPassages(section.pinned),
    isRequested: isRequestedSection(section.heading, state, context),
  }));
  if (plannedSections.length === 1)
    return plannedSections.map(({ section, ranking, pinned }) => ({
      section,
      passages: selectPassages(ranking, { budgetTokens: sectionTokens, pinned }),
    }));
  const candidates = [
    ...new Map(requests.flatMap((request) => request.candidates).map((item) => [item.passage.id, item])).values(),
  ];
  const query = { queries: [getClarifiedQuestion(state)] };
  const [questionRanking = [], pageRanking = []] = await reranker.rerank([
    { query, candidates },
    { query, candidates, maxPerPage: PASSAGES_PER_PAGE },
  ]);
  const evidence =
    questionRanking[0]?.relevance === undefined
      ? questionRanking
      : selectSubjectPassages(
          candidates.map(({ passage }) => passage),
          [...questionRanking, ...pageRanking],
          rankings,
        );
  const leadTokens = Math.min(sectionTokens, LEAD_EVIDENCE_TOKENS * scale);
  return settleOutline(plannedSections, evidence, { leadTokens, sectionTokens });
}

/** Ends the research phase: settles the outline, and assigns passages to each of its sections. */
export async function assignPassages(state: RunState, context: RunContext): Promise<StateUpdate> {
  const evidenceScale = context.measureEvidenceScale();
  const settledSections = await selectSectionPassages(state, evidenceScale, context);
  const passages = settledSections.flatMap((settled) => settled.passages);
  for (const { source } of passages) if (isLocalFile(source.url)) context.evidencePool.retainDocument(source);
  const hasUserSelectedSources =
    state.addresses.length > 0 || Boolean(context.run.options.docs) || state.clarifications.length > 0;
  const hasEvidence = passages.length > 0 && (hasUserSelectedSources || !isSubjectMissing(state.question, passages));
  if (!hasEvidence) throwIfSearchFailed(state, context);
  const sections = hasEvidence
    ? settledSections.map((settled) => ({ ...settled.section, passageIds: settled.passages.map(({ id }) => id) }))
    : state.sections.map((section) => ({ ...section, passageIds: [] }));
  return { signal: "SUFFICIENT", sections, evidenceScale };
}
