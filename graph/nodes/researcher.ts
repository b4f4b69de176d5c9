import { getPassageTerms } from "../../src/evidence/ranking/lexical-ranking.ts";
import { countSharedTerms, extractTerms } from "../../src/text/terms.ts";
import type { Passage, PlanSection, QuerySafePassage } from "../../src/types.ts";
import { reviewCoverage } from "../research/coverage-review.ts";
import { needsSecondReading, reviewFacts } from "../research/fact-review.ts";
import { followHops } from "../research/hops.ts";
import { followLinks } from "../research/links.ts";
import { createQuery, extendOutline, getQuestionParts, isSingleFactRun, listQueries } from "../research/outline.ts";
import { getTopic, runRound } from "../research/round.ts";
import { assignFindings, assignPassages } from "../research/section-evidence.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { OutlineSection, RunState, StateUpdate } from "../state.ts";

/** Adds `proposed` to the outline, and pins the digest passage from which each section's new queries take their terms. */
function addFollowUpQueries(
  state: RunState,
  proposedSections: PlanSection[],
  digest: QuerySafePassage[],
  { budget }: RunContext,
): OutlineSection[] {
  // A single-fact run keeps one section, whatever the number of hops.
  const sections = extendOutline(
    state,
    proposedSections,
    isSingleFactRun(state) ? { ...budget, maxSections: 1 } : budget,
  );
  const questionTerms = new Set(extractTerms(state.question));
  for (const section of sections) {
    const newTerms = section.queries
      .filter((query) => !state.searched.includes(query))
      .flatMap(extractTerms)
      .filter((term) => !questionTerms.has(term));
    const countOverlap = (passage: Passage): number =>
      countSharedTerms(newTerms, new Set(getPassageTerms(passage).terms));
    const [bridge] = digest.toSorted((a, b) => countOverlap(b) - countOverlap(a));
    if (bridge && countOverlap(bridge) > 0) section.pinned.push(bridge.id);
  }
  return sections;
}

const pickProgressFields = ({ sections, searched, addresses, attempts, rounds, pagesSeen }: RunState): StateUpdate => ({
  sections,
  searched,
  addresses,
  attempts,
  rounds,
  pagesSeen,
});

export async function runResearcherNode(previousState: RunState, context: RunContext): Promise<StateUpdate> {
  const { run, budget, store, emit } = context;
  context.preloadModels();
  await context.documentIndexer.indexDocuments();
  await context.retrieval.retryFailures(previousState);
  const round = previousState.rounds + 1;
  emit({ type: "step", agent: "researcher", task: "searching and reading", round });
  const { state, emptyQueries } = await runRound(previousState, context);
  const { searched, attempts, rounds } = state;
  const isBudgetExhausted =
    rounds >= budget.maxRounds || attempts >= budget.maxRounds * 2 || searched.length >= budget.maxSearches;
  const isFactRun = (isSingleFactRun(state) || getQuestionParts(state).length > 0) && !context.request.length?.minWords;
  const finishUnreviewed = async (): Promise<StateUpdate> => ({
    ...pickProgressFields(state),
    ...(await assignPassages(state, context)),
  });
  // With pages to write from, a further round that added none shows that the search is exhausted.
  const hasStalled =
    previousState.pagesSeen > 0 &&
    state.pagesSeen === previousState.pagesSeen &&
    store.runs.listNotes(run.id).length === state.notesSeen;
  if (((isBudgetExhausted || hasStalled) && !isFactRun) || store.runs.isImmediateReportRequested(run.id))
    return finishUnreviewed();

  emit({ type: "step", agent: "researcher", task: "judging what was found", round });
  // Journaled, because a replayed reply has not seen the notes that were added after it.
  const shownNoteCount = await context.selectionJournal.getOrCompute(
    `note count ${attempts}`,
    async () => store.runs.listNotes(run.id).length,
  );
  const factReview = isFactRun ? await reviewFacts(state, context) : undefined;
  if (!factReview && isBudgetExhausted) return finishUnreviewed();
  const { review, state: reviewedState } = factReview
    ? await followHops(factReview, state, context)
    : { review: await reviewCoverage(emptyQueries, state, context), state };
  if (!review.isReadable)
    emit({
      type: "notice",
      message: "The researcher's reply could not be read twice, so the report is written from what was found.",
    });
  // A note becomes a query if the model proposed nothing, or if the note arrived during the model call.
  const notes = store.runs.listNotes(run.id);
  const noteSections = notes
    .slice(review.sections.length > 0 ? Math.max(state.notesSeen, shownNoteCount) : state.notesSeen)
    .map((note) => createQuery(`${getTopic(state)} ${note}`))
    .map((query) => ({ heading: query, queries: [query] }));
  const mayContinue = !isBudgetExhausted && !store.runs.isImmediateReportRequested(run.id);
  const isFactMissing = review.needsMore && attempts === 1 && isSingleFactRun(state) && mayContinue;
  const nextState = isFactMissing ? await followLinks(state, review.replies.join(" "), context) : reviewedState;
  const nextSections = mayContinue
    ? addFollowUpQueries(nextState, [...noteSections, ...review.sections], review.shownPassages, context)
    : nextState.sections;
  const update: StateUpdate = {
    ...pickProgressFields(nextState),
    notesSeen: notes.length,
    shown: [...state.shown, ...review.shownPassages.map(({ id }) => id)],
    removed: review.removed.filter(({ text }) => !state.removed.some((removal) => removal.text === text)),
    researcherMessages: review.replies.map((content) => ({ role: "assistant", content })),
  };
  if (listQueries({ ...nextState, sections: nextSections }).length > nextState.searched.length) {
    emit({ type: "plan", sections: nextSections.map(({ heading, queries }) => ({ heading, queries })) });
    return { ...update, signal: "CONTINUE", sections: nextSections };
  }
  if (review.findings && isFactMissing && (await needsSecondReading(review.shownPassages, nextState, context)))
    return { ...update, signal: "CONTINUE" };
  // Findings are printed without a model call, so the writer answers instead if a note arrived after them.
  const hasUnreadNote = store.runs.listNotes(run.id).length > shownNoteCount;
  if (!review.findings || hasUnreadNote) return { ...update, ...(await assignPassages(nextState, context)) };
  return { ...update, ...assignFindings(review.findings, nextState, context) };
}
