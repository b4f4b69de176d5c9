import { listItemQueries, parseComparison } from "../../agents/shared/comparison.ts";
import { TRUNCATION_NOTICE } from "../../agents/shared/prompts.ts";
import {
  isMultiPartQuestion,
  isPersonalQuestion,
  isSingleFactQuestion,
  planResearch,
  truncateHistoryMessage,
} from "../../agents/strategist.ts";
import { MAX_QUESTIONS } from "../../src/config/budgets.ts";
import { findOffTopicPageIds } from "../../src/evidence/ranking/relevance.ts";
import { truncateText } from "../../src/text/sanitize.ts";
import type { PlanSection } from "../../src/types.ts";
import { expandDocumentQuery } from "../research/document-expansion.ts";
import { createQuery, extendOutline, isDuplicateQuery, isQuestion } from "../research/outline.ts";
import { createSearchError } from "../retrieval/search-service.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { RunState, StateUpdate } from "../state.ts";
import { SUBJECT_PROMPT } from "./human.ts";

type Snippet = { title: string; snippet: string };

async function dropOffTopicSnippets(snippets: Snippet[], query: string, { reranker }: RunContext): Promise<Snippet[]> {
  const passages = snippets.map(({ title, snippet }, id) => ({
    id,
    position: 0,
    heading: "",
    text: snippet,
    source: { id, title, url: "", visibility: "public" as const },
  }));
  const offTopicIds = await findOffTopicPageIds(passages, { question: query, query }, reranker);
  return snippets.filter((_, id) => !offTopicIds.has(id));
}

/** Returns the snippets for the strategist. A question for facts needs none, which saves their prompt tokens. */
async function runInitialSearch(query: string, context: RunContext): Promise<Snippet[]> {
  const { retrieval, searchService, documentIndexer, request } = context;
  context.preloadModels();
  const { hits, error } = await retrieval.previewSearch(query);
  // Fail before the model call: without search results or documents, no plan can be executed.
  if (error && documentIndexer.listPageIds().length === 0) throw createSearchError(error);
  if (isSingleFactQuestion(request.subject) || isMultiPartQuestion(request.subject)) return [];
  if (searchService.hasProviders())
    return dropOffTopicSnippets(
      hits.filter(({ dropped }) => !dropped),
      query,
      context,
    );
  return documentIndexer.findPassages(query).map(({ source, text }) => ({ title: source.title, snippet: text }));
}

/** The questions of a plan for several facts share one section, so that their answers form one paragraph. */
function mergeQuestionParts(plan: PlanSection[], question: string): PlanSection[] {
  const queries = plan.flatMap(({ queries }) => queries);
  const heading = truncateText(question, 90);
  return isMultiPartQuestion(question) && queries.every(isQuestion) ? [{ heading, queries }] : plan;
}

/** The headings and queries of `plan` that have no equivalent in `outline`. */
function listOmittedItems(plan: PlanSection[], outline: PlanSection[]): string[] {
  const listItems = (sections: PlanSection[]): string[] =>
    sections.flatMap(({ heading, queries }) => [heading, ...queries]);
  const retainedItems = listItems(outline);
  return listItems(plan).filter((item) => !retainedItems.some((retainedItem) => isDuplicateQuery(item, retainedItem)));
}

function applyPlan(plan: PlanSection[], state: RunState, { run, budget, emit, runFiles }: RunContext): StateUpdate {
  const sections = extendOutline({ sections: [], searched: state.searched }, plan, budget);
  const planSections = sections.map(({ heading, queries }) => ({ heading, queries }));
  runFiles.writeBrief(run.question, state.clarifications, planSections);
  if (state.isApproved) {
    const omittedItems = listOmittedItems(plan, sections);
    if (omittedItems.length > 0)
      emit({
        type: "notice",
        message: `The plan exceeds the limit of ${budget.maxSections} sections and ${budget.maxSearches} searches. Merged or omitted: ${omittedItems.join("; ")}.`,
      });
  }
  emit({ type: "plan", sections: planSections });
  if (!run.options.review || state.isApproved) return { signal: "PLAN", sections };
  return {
    signal: "ASK_USER",
    sections,
    clarification: { question: "Research this plan?", options: ["Approve"], plan: planSections },
  };
}

export async function runStrategistNode(state: RunState, context: RunContext): Promise<StateUpdate> {
  const { run, budget, emit, documentIndexer, runFiles, model } = context;
  if (state.isApproved) return applyPlan(state.sections, state, context);
  runFiles.writeBrief(run.question, state.clarifications, []);
  if (context.request.isSmallTalk && state.strategistMessages.length === 0)
    return { signal: "ASK_USER", clarification: { question: SUBJECT_PROMPT, options: [] } };
  if (
    state.strategistMessages.some(
      ({ role, content }) => role === "user" && truncateHistoryMessage(content, model) !== content,
    )
  )
    context.emitNoticeOnce(TRUNCATION_NOTICE);
  await documentIndexer.indexDocuments();
  emit({ type: "step", agent: "strategist", task: "planning" });
  // A comparison that names its items and attributes is its own plan, unless the user has changed that plan.
  const comparison = parseComparison(state.question);
  if (
    comparison &&
    state.clarifications.length + state.strategistMessages.length === 0 &&
    !context.request.length?.minWords
  )
    return applyPlan(
      [{ heading: truncateText(state.question, 90), queries: listItemQueries(comparison) }],
      state,
      context,
    );
  // With --review, no query is sent before the plan is approved.
  const initialQuery = run.options.review ? "" : createQuery(state.question);
  const { decision, reply } = await planResearch(model, {
    key: `strategist ${state.strategistMessages.length}`,
    brief: context.createBrief(state),
    snippets: initialQuery ? await runInitialSearch(initialQuery, context) : [],
    history: state.strategistMessages,
    canAskUser:
      run.options.clarify !== false &&
      state.clarifications.length < MAX_QUESTIONS &&
      state.clarifications.at(-1)?.answer !== "",
    maxSections: budget.maxSections,
  });
  const searched = initialQuery ? [initialQuery] : [];
  const update: StateUpdate = {
    reconnaissance: initialQuery,
    searched,
    strategistMessages: [{ role: "assistant", content: reply.text }],
  };
  if (decision?.signal === "ASK_USER") return { ...update, signal: "ASK_USER", clarification: decision.clarification };
  if (!decision)
    emit({
      type: "notice",
      message: "The strategist's reply could not be read twice, so the question itself is the plan.",
    });
  const fallbackQuery = createQuery([state.question, ...state.clarifications.map(({ answer }) => answer)].join(" "));
  const singleSectionPlan = [{ heading: truncateText(fallbackQuery, 90), queries: [fallbackQuery] }];
  const plan = decision ? mergeQuestionParts(decision.sections, state.question) : singleSectionPlan;
  // "How do I quit?" asks the user's documents for one clause. If its words match none, the outline is only a guess.
  const isClauseLookup = !context.searchService.hasProviders() && isPersonalQuestion(context.request.subject);
  const expandedQuery = plan.length === 1 || isClauseLookup ? await expandDocumentQuery(state, context) : "";
  const finalPlan = expandedQuery && plan.length > 1 ? singleSectionPlan : plan;
  return { ...update, expandedQuery, ...applyPlan(finalPlan, { ...state, searched }, context) };
}
