import type { RankedPassage } from "../../src/evidence/ranking/lexical-ranking.ts";
import { selectPassages } from "../../src/evidence/ranking/select-passages.ts";
import { rateSource } from "../../src/evidence/ranking/source-quality.ts";
import { estimateTokens } from "../../src/text/tokens.ts";
import type { Passage } from "../../src/types.ts";
import type { OutlineSection } from "../state.ts";
import { createEmptySection } from "./outline.ts";

export interface PlannedSection {
  section: OutlineSection;
  ranking: RankedPassage[];
  pinned: Passage[];
  /** The user asked for it, so it is not merged for overlap, and it is stated as a gap if it has no evidence. */
  isRequested: boolean;
}

export interface SettledSection {
  section: OutlineSection;
  passages: Passage[];
}

export interface OutlineBudget {
  leadTokens: number;
  sectionTokens: number;
}

/** A reranker logit: a passage below it is not on the topic of a section. */
const MIN_SECTION_RELEVANCE = -2;
/** The factor on the score of a passage for each step of `rateSource`. */
const QUALITY_FACTOR = 1.25;
const OVERLAP = { rankCount: 6, minShare: 0.6 };
/** Less evidence than this does not fill a section. */
const MIN_SECTION_TOKENS = 150;

const getIds = (passages: Passage[]): Set<number> => new Set(passages.map(({ id }) => id));
const countTokens = (passages: Passage[]): number => passages.reduce((sum, { text }) => sum + estimateTokens(text), 0);
const listTopIds = (ranking: RankedPassage[]): Set<number> =>
  getIds(ranking.slice(0, OVERLAP.rankCount).map(({ passage }) => passage));

const preferAuthoritative = (ranking: RankedPassage[]): RankedPassage[] =>
  ranking
    .map((item) => ({ ...item, score: item.score * QUALITY_FACTOR ** rateSource(item.passage.source) }))
    .sort((a, b) => b.score - a.score);

/** Drops each section whose best passages are mostly those of an earlier one, which then covers them. */
function mergeOverlappingSections(sections: PlannedSection[]): PlannedSection[] {
  const retainedSections: PlannedSection[] = [];
  for (const planned of sections) {
    const ids = listTopIds(planned.ranking);
    const overlaps = ({ ranking }: PlannedSection): boolean =>
      ids.intersection(listTopIds(ranking)).size >= ids.size * OVERLAP.minShare;
    if (planned.isRequested || planned.pinned.length > 0 || !retainedSections.some(overlaps))
      retainedSections.push(planned);
  }
  return retainedSections;
}

/** The sections take their best remaining passage in turns, so that each passage is read once. */
function partitionRankings(rankings: RankedPassage[][], excludedIds: Set<number>): RankedPassage[][] {
  const assignedIds = new Set(excludedIds);
  const queues = rankings.map((ranking) => ranking.values().filter(({ passage }) => !assignedIds.has(passage.id)));
  const shares = rankings.map((): RankedPassage[] => []);
  for (let hasProgress = true; hasProgress; ) {
    hasProgress = false;
    for (const [index, queue] of queues.entries()) {
      const { value } = queue.next();
      if (!value) continue;
      assignedIds.add(value.passage.id);
      shares[index]?.push(value);
      hasProgress = true;
    }
  }
  return shares;
}

const createUnplannedSection = (role: OutlineSection["role"], passages: Passage[]): SettledSection[] =>
  passages.length > 0 ? [{ section: { ...createEmptySection(""), role }, passages }] : [];

/**
 * Fits the plan to `evidence`, the passages on the subject, best first. The lead, which has no heading, gets the best of
 * them, or all if they are few. Sections that overlap or lack passages are dropped, and what fits none forms a last one.
 * Without the reranker no relevance is known, so every planned section is kept.
 */
export function settleOutline(
  plannedSections: PlannedSection[],
  evidence: RankedPassage[],
  { leadTokens, sectionTokens }: OutlineBudget,
): SettledSection[] {
  const hasModel = plannedSections.some(({ ranking }) => ranking[0]?.relevance !== undefined);
  const evidenceIds = getIds(evidence.map(({ passage }) => passage));
  const isOnTopic = ({ passage, relevance }: RankedPassage): boolean =>
    relevance === undefined || (relevance >= MIN_SECTION_RELEVANCE && evidenceIds.has(passage.id));
  const relevantSections = plannedSections.map((planned) => ({
    ...planned,
    ranking: preferAuthoritative(planned.ranking.filter(isOnTopic)),
  }));
  const mustStay = ({ isRequested, pinned }: PlannedSection): boolean => !hasModel || isRequested || pinned.length > 0;
  const selectEvidence = (excludedIds: Set<number>, budgetTokens: number): Passage[] =>
    selectPassages(
      preferAuthoritative(evidence).filter(({ passage }) => !excludedIds.has(passage.id)),
      { budgetTokens, minRelativeScore: 0 },
    );
  const maxUndividedTokens = leadTokens + sectionTokens + MIN_SECTION_TOKENS;
  const isLittle = hasModel && countTokens(evidence.map(({ passage }) => passage)) <= maxUndividedTokens;
  const sections = isLittle
    ? relevantSections.filter(({ isRequested }) => isRequested)
    : hasModel
      ? mergeOverlappingSections(relevantSections)
      : relevantSections;
  // A passage is reserved for the section that pins it, or else for the first required section that ranks it best.
  const reservations = [
    ...sections.flatMap((planned) => planned.pinned.map(({ id }) => [id, planned] as const)),
    ...sections
      .filter(mustStay)
      .flatMap((planned) => planned.ranking.slice(0, 1).map(({ passage }) => [passage.id, planned] as const)),
  ];
  const ownerById = new Map(reservations.toReversed());
  const lead = selectEvidence(new Set(ownerById.keys()), sections.length === 0 ? Infinity : leadTokens);
  const shares = partitionRankings(
    sections.map((planned) =>
      planned.ranking.filter(({ passage }) => (ownerById.get(passage.id) ?? planned) === planned),
    ),
    getIds(lead),
  );
  const body = sections.flatMap((planned, index) => {
    const passages = selectPassages(shares[index] ?? [], { budgetTokens: sectionTokens, pinned: planned.pinned });
    // Other sections hold all its passages, so keeping it would state a false gap.
    const isCovered = passages.length === 0 && planned.ranking.length > 0;
    return !isCovered && (mustStay(planned) || countTokens(passages) >= MIN_SECTION_TOKENS)
      ? { section: planned.section, passages }
      : [];
  });
  const remainder = selectEvidence(getIds([...lead, ...body.flatMap(({ passages }) => passages)]), sectionTokens);
  const hasRemainder = hasModel && body.length < plannedSections.length && countTokens(remainder) >= MIN_SECTION_TOKENS;
  return [
    ...createUnplannedSection("lead", lead),
    ...body,
    ...createUnplannedSection("remainder", hasRemainder ? remainder : []),
  ];
}
