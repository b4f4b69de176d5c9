import { createLinkRankingRequest, extractLinks, type Link } from "../../src/evidence/ranking/links.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { OutlineSection, RunState } from "../state.ts";
import { isDuplicateQuery } from "./outline.ts";
import { throwIfAllFailed } from "./round.ts";
import { rankQuerySafePassages } from "./section-evidence.ts";

const MAX_LINKS = 3;
/** Limits the linked passages, so that they cannot displace the best-ranked ones. */
const LINKED_PASSAGE_TOKENS = 480;

async function selectLinks(
  section: OutlineSection,
  maxCount: number,
  reply: string,
  state: RunState,
  context: RunContext,
): Promise<Link[]> {
  const storedLinks = await context.selectionJournal.getOrCompute(`links ${state.attempts}`, async () => {
    const [ranking = []] = await rankQuerySafePassages([section], state, context);
    return extractLinks(state.question, ranking, reply)
      .filter(({ query }) => !state.searched.some((otherQuery) => isDuplicateQuery(query, otherQuery)))
      .slice(0, maxCount)
      .map(({ name, query, bridge }) => ({ name, query, bridgeId: bridge.id }));
  });
  return storedLinks.flatMap(({ name, query, bridgeId }) =>
    context.queryFilter
      .filterPassages(context.store.pages.getPassages([bridgeId]))
      .map((bridge) => ({ name, query, bridge })),
  );
}

function selectLinkedPassageIds(links: Link[], state: RunState, context: RunContext): Promise<number[]> {
  const { selectionJournal, reranker, evidencePool } = context;
  return selectionJournal.getOrCompute(`linked passages ${state.attempts}`, async () => {
    const rankings = await reranker.rerank(
      links.map((link) => createLinkRankingRequest(link, evidencePool.listCandidates([link.query]))),
    );
    const passages = [0, 1].flatMap((rank) =>
      links.flatMap(({ bridge }, index) => {
        const passage = rankings[index]?.[rank]?.passage;
        return passage ? [bridge, passage] : [];
      }),
    );
    return selectPassages([], { budgetTokens: LINKED_PASSAGE_TOKENS, pinned: passages }).map(({ id }) => id);
  });
}

/** Searches for the names in the best passages, since a small model seldom names the page with a missing fact. */
export async function followLinks(state: RunState, reply: string, context: RunContext): Promise<RunState> {
  const { budget, retrieval, evidencePool } = context;
  const [section] = state.sections;
  const maxLinkCount = Math.min(MAX_LINKS, budget.maxSearches - state.searched.length);
  if (!section || maxLinkCount <= 0) return state;
  const links = await selectLinks(section, maxLinkCount, reply, state, context);
  const queries = links.map(({ query }) => query);
  throwIfAllFailed(await retrieval.searchAndAdmit(queries, state.searched.length + 1));
  const pinned = await selectLinkedPassageIds(links, state, context);
  const extraQueries = [...section.extraQueries, ...queries];
  return {
    ...state,
    // Linked passages replace the pinned passages of the first round.
    sections: [{ ...section, extraQueries, pinned: pinned.length > 0 ? pinned : section.pinned }],
    searched: [...state.searched, ...queries],
    pagesSeen: evidencePool.countPages(),
  };
}
