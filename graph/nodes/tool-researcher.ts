import { RESEARCHER_SIGNALS } from "../../agents/researcher.ts";
import { formatPassages } from "../../agents/shared/prompts.ts";
import { parseSignal } from "../../agents/shared/signals.ts";
import { type Action, chooseAction, parseAction } from "../../agents/tool-researcher.ts";
import { DEFAULT_AGENT_STEPS } from "../../src/config/budgets.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import type { Message } from "../../src/model/types.ts";
import { formatPageOutcome } from "../../src/report/page-outcome.ts";
import { sanitizeSourceText, stripTemplateTokens, truncateText } from "../../src/text/sanitize.ts";
import { extractWebUrls, getPageKey, isWebUrl } from "../../src/text/url.ts";
import { findClosestSection, isDuplicateQuery } from "../research/outline.ts";
import { loadQuestionUrls } from "../research/round.ts";
import { assignPassages } from "../research/section-evidence.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { ChannelMessage, RunState, StateUpdate } from "../state.ts";

const RESULT_TOKENS = 350;

interface ToolResult extends Pick<ChannelMessage, "content" | "passageIds"> {
  update?: StateUpdate;
}

/** Selects the best unseen passages for `query` from the pages of `sources`, and journals their IDs. */
async function selectExcerpts(
  query: string,
  sources: { queries: string[]; urls: string[] },
  state: RunState,
  context: RunContext,
): Promise<Omit<ToolResult, "update">> {
  const { selectionJournal, evidencePool, queryFilter, reranker } = context;
  const passageIds = await selectionJournal.getOrCompute(`tool result ${state.attempts + 1}`, async () => {
    const candidates = queryFilter.filterCandidates(
      evidencePool.listCandidates(sources.queries, sources.urls, state.expandedQuery),
    );
    const [ranking = []] = await reranker.rerank([
      { query: { queries: [query], background: state.question }, candidates },
    ]);
    const budgetTokens = RESULT_TOKENS * context.measureEvidenceScale();
    return selectPassages(ranking, { budgetTokens, used: new Set(state.shown) }).map(({ id }) => id);
  });
  return { content: passageIds.length > 0 ? "" : "Nothing was found.", passageIds };
}

/** Returns the stored form of `url` if the user, a search or an accepted page supplied it. */
function findAllowedUrl(url: string, state: RunState, context: RunContext): string | undefined {
  const { searchService, evidencePool, queryFilter } = context;
  if (!isWebUrl(url)) return undefined;
  const allowedUrls = [...queryFilter.filterHits(searchService.listHits()).map((hit) => hit.url), ...state.addresses];
  // In any other scope the model has seen private text, so it may choose only pages that were already requested.
  if (queryFilter.hasPublicScope()) {
    const texts = queryFilter.filterPassages(evidencePool.listAcceptedPassages()).map(({ text }) => text);
    allowedUrls.push(...[state.question, ...context.createBrief(state).notes, ...texts].flatMap(extractWebUrls));
  }
  return allowedUrls.find((allowedUrl) => getPageKey(allowedUrl) === getPageKey(url));
}

async function executeAction(action: Action, state: RunState, context: RunContext): Promise<ToolResult> {
  const { retrieval, evidencePool, budget } = context;
  if (action.tool === "invalid") return { content: `Error: ${action.errorMessage}` };
  if (action.tool === "search") {
    const earlierQuery = state.searched.find((otherQuery) => isDuplicateQuery(action.query, otherQuery));
    if (!earlierQuery && state.searched.length >= budget.maxSearches)
      return { content: "Error: no searches are left. Note your findings." };
    const query = earlierQuery ?? action.query;
    const searched = earlierQuery ? state.searched : [...state.searched, query];
    const [error] = await retrieval.searchAndAdmit([query], searched.indexOf(query) + 1);
    return {
      // The error message of a private source may contain private text.
      ...(error
        ? { content: "Error: the search failed." }
        : await selectExcerpts(query, { queries: [query], urls: [] }, state, context)),
      update: { searched },
    };
  }
  if (action.tool === "read_page") {
    const url = findAllowedUrl(action.url, state, context);
    if (!url)
      return {
        content: "Error: only an address from the question, a search result or a page that was read can be read.",
      };
    const [record] = await retrieval.loadAndAdmit([url]);
    if (!evidencePool.findPageId(url)) return { content: `Error: ${formatPageOutcome(record)}` };
    return {
      ...(await selectExcerpts(state.question, { queries: [], urls: [url] }, state, context)),
      update: { addresses: [...new Set([...state.addresses, url])] },
    };
  }
  const passageIds = action.passages.flatMap((passageNumber) => state.shown[passageNumber - 1] ?? []);
  if (passageIds.length === 0) return { content: "Error: no passage has such a number." };
  const sections = structuredClone(state.sections);
  findClosestSection(sections, action.heading)?.pinned.push(...passageIds);
  return { content: "Noted.", update: { sections } };
}

/** Returns `researcherMessages` as call and result pairs, with passage text loaded from the store. */
function buildStepMessages({ researcherMessages, shown }: RunState, { store, queryFilter }: RunContext): Message[][] {
  const messages = researcherMessages.map(({ passageIds = [], ...message }): Message => {
    const passages = queryFilter.filterPassages(store.pages.getPassages(passageIds));
    const urls = [...new Set(passages.map(({ source }) => source.url))].filter(isWebUrl);
    const lines = [
      formatPassages(passages, ({ id }) => shown.indexOf(id) + 1),
      urls.length > 0 ? `Addresses: ${sanitizeSourceText(urls.join(" "))}` : "",
      message.content,
    ];
    return { ...message, content: stripTemplateTokens(lines.filter(Boolean).join("\n")) };
  });
  return messages.flatMap((_, index) => (index % 2 === 0 ? [messages.slice(index, index + 2)] : []));
}

export async function runToolResearcherNode(previousState: RunState, context: RunContext): Promise<StateUpdate> {
  const { run, store, emit, documentIndexer, retrieval } = context;
  await documentIndexer.indexDocuments();
  await retrieval.retryFailures(previousState);
  const attempts = previousState.attempts + 1;
  if (attempts === 1) await retrieval.searchAndAdmit(previousState.searched, 1);
  const state = {
    ...previousState,
    addresses: attempts === 1 ? await loadQuestionUrls(previousState, context) : previousState.addresses,
  };
  const progress: StateUpdate = { attempts, addresses: state.addresses };
  if (attempts > (run.options.maxSteps ?? DEFAULT_AGENT_STEPS) || store.runs.isImmediateReportRequested(run.id))
    return { ...progress, ...(await assignPassages(state, context)) };

  emit({ type: "step", agent: "researcher", task: "choosing a tool", round: attempts });
  const task = {
    key: `researcher ${attempts}`,
    brief: context.createBrief(state),
    sections: state.sections,
    steps: buildStepMessages(state, context),
  };
  const {
    text,
    toolCalls: [call, ...ignoredCalls],
  } = await chooseAction(context.agentModel, task);
  const assistantMessage: ChannelMessage = { role: "assistant", content: truncateText(text, 300) };
  if (!call) {
    const hasFindings = state.sections.some(({ pinned }) => pinned.length > 0);
    if (hasFindings && parseSignal(text, RESEARCHER_SIGNALS)?.signal !== "CONTINUE")
      return { ...progress, researcherMessages: [assistantMessage], ...(await assignPassages(state, context)) };
    const suggestedCall =
      state.shown.length > 0 ? "note_finding with the numbers of the useful passages, or search again" : "search";
    return {
      ...progress,
      signal: "CONTINUE",
      researcherMessages: [
        assistantMessage,
        { role: "user", content: `The research is not done. Call ${suggestedCall}.` },
      ],
    };
  }
  const action = parseAction(call);
  const { content, passageIds = [], update } = await executeAction(action, state, context);
  const id = `call_${attempts}`;
  const recordedCall = {
    id,
    name: call.name.replace(/\W/g, "").slice(0, 40) || "unknown",
    arguments: action.tool === "invalid" ? "{}" : call.arguments,
  };
  const result =
    ignoredCalls.length > 0 ? `${content}\nOnly the first call was run: make one call at a time.`.trim() : content;
  return {
    ...progress,
    ...update,
    signal: "CONTINUE",
    shown: [...new Set([...state.shown, ...passageIds])],
    researcherMessages: [
      { ...assistantMessage, toolCalls: [recordedCall] },
      { role: "tool", toolCallId: id, content: result, passageIds },
    ],
  };
}
