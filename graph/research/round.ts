import { extractKeywords } from "../../src/text/terms.ts";
import { extractWebUrls } from "../../src/text/url.ts";
import { createSearchError } from "../retrieval/search-service.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { OutlineSection, RunState } from "../state.ts";
import {
  addSubjectToQuery,
  createQuery,
  findClosestSection,
  getQuestionParts,
  isDuplicateQuery,
  isSingleFactRun,
  listQueries,
} from "./outline.ts";

const RESERVED_SEARCH_COUNT = 2;
const MAX_QUESTION_URLS = 20;
const FACETS = ["facts and figures", "history", "analysis", "criticism", "latest", "examples"];

export const getTopic = ({ question }: RunState): string =>
  extractKeywords(createQuery(question)).slice(0, 8).join(" ");

/** Loads the URLs in the question and the clarification answers, and returns them. */
export async function loadQuestionUrls(state: RunState, context: RunContext): Promise<string[]> {
  const { searchService, retrieval, emit } = context;
  const hasProviders = searchService.hasProviders();
  const urls = extractWebUrls([state.question, ...state.clarifications.map(({ answer }) => answer)].join(" "));
  const selectedUrls = urls.slice(0, MAX_QUESTION_URLS);
  if (hasProviders && urls.length > MAX_QUESTION_URLS)
    emit({
      type: "notice",
      message: `Only the first ${MAX_QUESTION_URLS} of the question's ${urls.length} URLs are read.`,
    });
  if (!hasProviders && selectedUrls.length > 0)
    emit({
      type: "notice",
      message: "Addresses in the question are not read, since --docs alone makes no web request.",
    });
  if (hasProviders) await retrieval.loadAndAdmit(selectedUrls);
  return hasProviders ? selectedUrls : [];
}

/** Adds the subject to queries that lack it, then queries up to the depth's minimum. A question for facts has no minimum. */
function addMinimumQueries(state: RunState, context: RunContext): OutlineSection[] {
  const sections = structuredClone(state.sections);
  const knownQueries = listQueries(state);
  for (const section of sections.length > 1 ? sections : []) {
    const query = addSubjectToQuery(section.queries[0] ?? section.heading, state.question);
    const isWithinBudget = knownQueries.length < context.budget.maxSearches - RESERVED_SEARCH_COUNT;
    if (!query || !isWithinBudget || knownQueries.some((otherQuery) => isDuplicateQuery(query, otherQuery))) continue;
    knownQueries.push(query);
    section.extraQueries.push(query);
  }
  if (isSingleFactRun(state) || getQuestionParts(state).length > 0) return sections;
  const topic = getTopic(state);
  const facets = [...sections.map(({ heading }) => heading), ...FACETS].map((facet) => `${topic} ${facet}`);
  for (const query of facets) {
    if (
      knownQueries.length >= context.budget.minSearches ||
      knownQueries.some((otherQuery) => isDuplicateQuery(query, otherQuery))
    )
      continue;
    knownQueries.push(query);
    findClosestSection(sections, query)?.extraQueries.push(query);
  }
  return sections;
}

/** Pins the best passage of each new query to its section, since it may share few terms with the question. */
async function pinHopPassages(state: RunState, context: RunContext): Promise<RunState> {
  const { selectionJournal, reranker, evidencePool } = context;
  const idsBySection = await selectionJournal.getOrCompute(`hop passages ${state.attempts}`, () =>
    Array.fromAsync(state.sections, async ({ queries }) => {
      const requests = queries
        .filter((query) => !state.searched.includes(query))
        .map((query) => ({ query: { queries: [query] }, candidates: evidencePool.listCandidates([query]) }));
      return (await reranker.rerank(requests)).flatMap(([best]) => best?.passage.id ?? []);
    }),
  );
  const sections = state.sections.map((section, index) => ({
    ...section,
    pinned: [...section.pinned, ...(idsBySection[index] ?? [])],
  }));
  return { ...state, sections };
}

const searchNewQueries = (state: RunState, { retrieval }: RunContext): Promise<(string | undefined)[]> =>
  retrieval.searchAndAdmit(listQueries(state).slice(state.searched.length), state.searched.length + 1);

/** Throws if every search failed, so that the run stays resumable instead of ending with an incomplete report. */
export function throwIfAllFailed(errors: (string | undefined)[]): void {
  if (errors[0] && errors.every(Boolean)) throw createSearchError(errors[0]);
}

async function runFirstRound(previousState: RunState, context: RunContext): Promise<RunState> {
  const [addresses, errors] = await Promise.all([
    loadQuestionUrls(previousState, context),
    context.retrieval.searchAndAdmit(listQueries(previousState), 1),
  ]);
  throwIfAllFailed(errors.slice(previousState.searched.length));
  const state = { ...previousState, addresses, searched: listQueries(previousState) };
  state.sections = addMinimumQueries(state, context);
  await searchNewQueries(state, context);
  return state;
}

async function runFollowUpRound(previousState: RunState, context: RunContext): Promise<RunState> {
  const errors = await searchNewQueries(previousState, context);
  // A report with several sections can state the gap, but a single fact may depend on this hop.
  const isHopRequired =
    isSingleFactRun(previousState) && !context.store.runs.isImmediateReportRequested(context.run.id);
  if (isHopRequired || context.evidencePool.countPages() === 0) throwIfAllFailed(errors);
  return pinHopPassages(previousState, context);
}

/** Runs the pending queries and admits their pages. */
export async function runRound(
  previousState: RunState,
  context: RunContext,
): Promise<{ state: RunState; emptyQueries: string[] }> {
  const { evidencePool, queryFilter } = context;
  const isFirstRound = previousState.attempts === 0;
  const state = await (isFirstRound ? runFirstRound : runFollowUpRound)(previousState, context);
  const pagesSeen = evidencePool.countPages();
  const rounds = previousState.rounds + (pagesSeen > previousState.pagesSeen ? 1 : 0);
  const emptyQueries = listQueries(previousState)
    .slice(isFirstRound ? 0 : previousState.searched.length)
    .filter((query) => queryFilter.filterCandidates(evidencePool.listCandidates([query])).length === 0);
  return {
    state: { ...state, searched: listQueries(state), attempts: previousState.attempts + 1, rounds, pagesSeen },
    emptyQueries,
  };
}
