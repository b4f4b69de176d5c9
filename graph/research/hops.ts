import type { RunContext } from "../runtime/run-context.ts";
import type { RunState } from "../state.ts";
import { reviewQuestion } from "./fact-review.ts";
import { createQuery } from "./outline.ts";
import type { Review } from "./review.ts";
import { throwIfAllFailed } from "./round.ts";

const MAX_HOP_COUNT = 4;

/** Searches for and answers each further hop, while a verified answer resolves only a part of the question. */
export async function followHops(
  review: Review,
  state: RunState,
  context: RunContext,
): Promise<{ review: Review; state: RunState }> {
  const { budget, retrieval, evidencePool, store, run } = context;
  const { nextHopQuestion, findings = [] } = review;
  const [previousSection] = state.sections;
  if (!nextHopQuestion || !previousSection) return { review, state };
  const gap = { question: nextHopQuestion, passageIds: [] };
  const query = createQuery(nextHopQuestion);
  const newQueries = state.searched.includes(query) ? [] : [query];
  const isOverBudget =
    findings.length >= MAX_HOP_COUNT || state.searched.length + newQueries.length > budget.maxSearches;
  if (isOverBudget || store.runs.isImmediateReportRequested(run.id))
    return { review: { ...review, findings: [...findings, gap] }, state };
  throwIfAllFailed(await retrieval.searchAndAdmit(newQueries, state.searched.length + 1));
  const section = { ...previousSection, extraQueries: [...previousSection.extraQueries, query], pinned: [] };
  const nextState = {
    ...state,
    sections: [section],
    searched: [...state.searched, ...newQueries],
    pagesSeen: evidencePool.countPages(),
  };
  const hop = await reviewQuestion(
    `fact ${state.attempts} hop ${findings.length}`,
    nextHopQuestion,
    section,
    nextState,
    context,
  );
  const mergedReview: Review = {
    ...review,
    nextHopQuestion: hop.nextHopQuestion,
    shownPassages: [...review.shownPassages, ...hop.shownPassages],
    replies: [...review.replies, ...hop.replies],
    removed: [...review.removed, ...hop.removed],
    findings: [...findings, ...(hop.findings ?? [gap])],
  };
  return followHops(mergedReview, nextState, context);
}
