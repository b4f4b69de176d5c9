import { assessCoverage } from "../../agents/researcher.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import type { Passage, QuerySafePassage } from "../../src/types.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { RunState } from "../state.ts";
import type { Review } from "./review.ts";
import { rankQuerySafePassages } from "./section-evidence.ts";

const DIGEST_TOKENS = 280;
const MAX_DIGEST_RANK = 40;

/** Selects the best passages that the researcher has not seen, round-robin over the sections. */
async function selectDigest(state: RunState, context: RunContext): Promise<Passage[]> {
  const shownIds = new Set(state.shown);
  const rankings = (await rankQuerySafePassages(state.sections, state, context)).map((ranking) =>
    ranking.filter(({ id }) => !shownIds.has(id)),
  );
  const interleavedPassages = Array.from({ length: MAX_DIGEST_RANK }, (_, rank) =>
    rankings.flatMap((ranking) => (ranking[rank] ? { passage: ranking[rank], score: 1 / (1 + rank / 20) } : [])),
  ).flat();
  const pinnedPassages = context.store.pages.getPassages(
    state.sections.flatMap(({ pinned }) => pinned.slice(-1)).filter((id) => !shownIds.has(id)),
  );
  return selectPassages(interleavedPassages, {
    budgetTokens: DIGEST_TOKENS * context.measureEvidenceScale(),
    pinned: context.queryFilter.filterPassages(pinnedPassages),
  });
}

/** Returns the digest for the model call `stepKey`. If its reply is journaled, returns the digest of that call. */
async function loadDigest(stepKey: string, state: RunState, context: RunContext): Promise<QuerySafePassage[]> {
  const { selectionJournal, queryFilter, store } = context;
  selectionJournal.invalidateSelections(stepKey);
  const passageIds = await selectionJournal.getOrCompute(stepKey, async () =>
    (await selectDigest(state, context)).map(({ id }) => id),
  );
  return queryFilter.filterPassages(store.pages.getPassages(passageIds));
}

/** Has the researcher judge from a digest whether the evidence covers the plan. */
export async function reviewCoverage(emptyQueries: string[], state: RunState, context: RunContext): Promise<Review> {
  const key = `researcher ${state.attempts}`;
  const digest = await loadDigest(key, state, context);
  const task = { key, brief: context.createBrief(state), sections: state.sections, newPassages: digest, emptyQueries };
  const { decision, reply } = await assessCoverage(context.model, task);
  return {
    isReadable: Boolean(decision),
    needsMore: decision?.signal === "CONTINUE",
    sections: decision?.signal === "CONTINUE" ? decision.sections : [],
    shownPassages: digest.slice(0, reply.shown),
    replies: [reply.text],
    removed: [],
  };
}
