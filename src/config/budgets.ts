import type { Depth, RunOptions } from "./options.ts";

export interface Budget {
  minSearches: number;
  maxSearches: number;
  maxRounds: number;
  maxSections: number;
  /** Evidence for the whole report, on a small context or a slow model. */
  evidenceTokens: number;
  reportWords: number;
  maxSectionWords: number;
}

/** A requested report length. `minWords` is 0 if only an upper bound was given. */
export interface ReportLength {
  minWords: number;
  targetWords: number;
  maxWords: number;
}

const BUDGETS: Record<Depth, Budget> = {
  quick: {
    minSearches: 1,
    maxSearches: 3,
    maxRounds: 2,
    maxSections: 1,
    evidenceTokens: 800,
    reportWords: 120,
    maxSectionWords: 120,
  },
  standard: {
    minSearches: 3,
    maxSearches: 12,
    maxRounds: 3,
    maxSections: 6,
    evidenceTokens: 2400,
    reportWords: 900,
    maxSectionWords: 280,
  },
  deep: {
    minSearches: 6,
    maxSearches: 30,
    maxRounds: 10,
    maxSections: 10,
    evidenceTokens: 15_000,
    reportWords: 3000,
    maxSectionWords: 600,
  },
};

/** The evidence for the opening answer of a report. */
export const LEAD_EVIDENCE_TOKENS = 480;
export const MAX_QUESTIONS = 2;
export const DEFAULT_AGENT_STEPS = 20;

const TYPICAL_SECTION_WORDS = 200;
const MAX_SECTION_WORDS = 600;
const EVIDENCE_TOKENS_PER_WORD = 3;

/** The depth sets the search effort. A `length` sets the section count and the evidence size. */
export function getBudget({ depth = "standard", maxRounds }: RunOptions, length?: ReportLength): Budget {
  const budget = { ...BUDGETS[depth], maxRounds: maxRounds ?? BUDGETS[depth].maxRounds };
  if (!length || (length.minWords === 0 && length.maxWords >= budget.reportWords)) return budget;
  const reportWords = length.targetWords;
  const maxSections = Math.max(
    Math.ceil(reportWords / MAX_SECTION_WORDS),
    Math.min(budget.maxSections, Math.round(reportWords / TYPICAL_SECTION_WORDS)),
  );
  return {
    ...budget,
    reportWords,
    maxSections,
    maxSectionWords: Math.min(reportWords, MAX_SECTION_WORDS),
    // Each section needs one search, in addition to the reconnaissance search.
    maxSearches: Math.max(budget.maxSearches, maxSections + 1),
    evidenceTokens: Math.max(
      BUDGETS.quick.evidenceTokens,
      (budget.evidenceTokens / budget.maxSections) * maxSections,
      reportWords * EVIDENCE_TOKENS_PER_WORD,
    ),
  };
}

const SMALL_CONTEXT_TOKENS = 4096;
const SLOW_PROMPT_TOKENS_PER_SECOND = 200;
const MAX_SCALE = 6;

/** The factor for the evidence budget, limited by both the context size and the prompt speed. */
export const computeEvidenceScale = (contextTokens: number, promptTokensPerSecond: number): number =>
  Math.max(
    1,
    Math.floor(
      2 *
        Math.min(
          MAX_SCALE,
          contextTokens / SMALL_CONTEXT_TOKENS,
          promptTokensPerSecond / SLOW_PROMPT_TOKENS_PER_SECOND,
        ),
    ) / 2,
  );

export const computeSectionEvidenceTokens = (budget: Budget, sectionCount: number, scale: number): number =>
  Math.round(
    (budget.evidenceTokens / Math.max(sectionCount, budget.maxSections === 1 ? 1 : budget.maxSections * 0.75)) * scale,
  );

export const computeSectionWordCount = (budget: Budget, sectionCount: number): number =>
  Math.min(budget.maxSectionWords, Math.round(budget.reportWords / sectionCount / 10) * 10);

export interface Speed {
  promptTokensPerSecond: number;
  outputTokensPerSecond: number;
}

const TOKENS_PER_WORD = 1.4;
/** A longer section would copy its evidence or pad it. */
export const WORDS_PER_EVIDENCE_TOKEN = 0.2;

export function estimateWritingSeconds(
  budget: Budget,
  sectionCount: number,
  remainingSectionCount: number,
  scale: number,
  speed: Speed,
): number {
  const evidenceTokens = computeSectionEvidenceTokens(budget, sectionCount, scale);
  const wordCount = Math.min(computeSectionWordCount(budget, sectionCount), evidenceTokens * WORDS_PER_EVIDENCE_TOKEN);
  const promptSeconds = evidenceTokens / speed.promptTokensPerSecond;
  const outputSeconds = (wordCount * TOKENS_PER_WORD) / speed.outputTokensPerSecond;
  return Math.round(remainingSectionCount * (promptSeconds + outputSeconds));
}
