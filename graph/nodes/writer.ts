import { createQuotation } from "../../agents/shared/verify-reply.ts";
import { LEAD_WORD_COUNT, SINGLE_FACT_WORD_COUNT, writeSection } from "../../agents/writer.ts";
import { computeSectionWordCount } from "../../src/config/budgets.ts";
import { isRedundant } from "../../src/evidence/duplicates.ts";
import { findDisagreements } from "../../src/evidence/verification/disagreements.ts";
import { sanitizeLabel } from "../../src/evidence/verification/sanitize-label.ts";
import { isOtherLanguage } from "../../src/language/estimate-language.ts";
import { editDraft } from "../../src/report/edit.ts";
import { listClaims } from "../../src/report/render/layout.ts";
import type { Claim, Part, Section } from "../../src/report/types.ts";
import { countWords } from "../../src/text/terms.ts";
import type { Passage } from "../../src/types.ts";
import { printFindings } from "../research/findings.ts";
import { isSingleFactRun } from "../research/outline.ts";
import { awaitAll } from "../retrieval/await-all.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { OutlineSection, RunState, StateUpdate } from "../state.ts";

const MIN_SECTION_WORDS = 10;
const ROLE_TASKS = { lead: "the opening answer", remainder: "other findings" };

function listDisagreements(parts: Part[], pool: Passage[], question: string): [Claim, Claim][] {
  const quotes = listClaims(parts)
    .flatMap(({ citations }) => citations)
    .flatMap(({ passageId, quote }) =>
      pool.filter(({ id }) => id === passageId).map((passage) => ({ passage, text: quote })),
    );
  return findDisagreements(quotes, pool, question).map(([first, second]) => [
    createQuotation(first),
    createQuotation(second),
  ]);
}

/** With a requested length, the words that remain are divided among the unwritten sections that have evidence. */
function computeWordLimit(
  { sections, written }: RunState,
  previousClaims: string[],
  { budget, request }: RunContext,
): number {
  const { length } = request;
  if (!length) return computeSectionWordCount(budget, sections.length);
  const pendingCount = sections.slice(written).filter(({ passageIds }) => passageIds.length > 0).length;
  const remainingWords = length.targetWords - countWords(previousClaims.join(" "));
  const maxWords =
    length.minWords > 0
      ? Math.max(budget.maxSectionWords, length.targetWords / sections.length)
      : computeSectionWordCount(budget, sections.length);
  return Math.round(Math.max(MIN_SECTION_WORDS, Math.min(maxWords, remainingWords / pendingCount)));
}

async function draftSection(
  { heading, passageIds, role }: OutlineSection,
  sectionIndex: number,
  previousClaims: string[],
  state: RunState,
  context: RunContext,
): Promise<Section> {
  const { emit, model, store } = context;
  const passages = store.pages.getPassages(passageIds);
  const scope = context.createVerificationScope(state, passageIds);
  const label = sanitizeLabel(heading, scope) || heading.replace(/\S*\d\S*/g, "…");
  if (passages.length === 0) return { heading: label, parts: [], removed: state.removed, disagreements: [] };
  emit({ type: "step", agent: "writer", task: role ? ROLE_TASKS[role] : heading });
  if (state.findings.length > 0) {
    const printed = printFindings(state, [...passages, ...passages.flatMap(scope.neighbours)]);
    return {
      ...printed,
      heading: label,
      removed: state.removed,
      disagreements: listDisagreements(printed.parts, passages, state.question),
    };
  }
  const isDirectAnswer = isSingleFactRun(state) && !context.request.length?.minWords;
  const wordLimit = computeWordLimit(state, previousClaims, context);
  const { parts, removed, isCovered, title } = await writeSection(model, {
    key: `section ${sectionIndex} `,
    brief: context.createBrief(state),
    kind: isDirectAnswer ? "fact" : role === "lead" || state.sections.length === 1 ? "answer" : "section",
    words: isDirectAnswer
      ? SINGLE_FACT_WORD_COUNT
      : role === "lead" && state.sections.length > 1
        ? Math.min(LEAD_WORD_COUNT, wordLimit)
        : wordLimit,
    onText: (text) => emit({ type: "draft", heading, text }),
    heading,
    passages,
    scope,
    previousClaims,
  });
  const mayRetitle = title && !state.isApproved && parts.length > 0 && !isOtherLanguage(context.language, title);
  const fallbackHeading = role === "remainder" ? (passages[0]?.source.title ?? "") : label;
  return {
    heading: (mayRetitle && sanitizeLabel(title, scope)) || fallbackHeading,
    parts,
    removed: [...state.removed, ...removed],
    isCovered,
    disagreements: listDisagreements(parts, passages, state.question),
  };
}

/** Writes the next section, or the next `parallel` sections concurrently. */
export async function runWriterNode(state: RunState, context: RunContext): Promise<StateUpdate> {
  const { journal, emit, parallel } = context;
  // Indexing restores the display titles of documents after a resume.
  await context.documentIndexer.indexDocuments();
  const batch = state.sections.slice(state.written, state.written + parallel);
  const previousClaims = journal
    .listSections(state.written)
    .flatMap(({ parts }) => listClaims(parts).map(({ text }) => text));
  const pendingSections = batch.map((section, batchIndex) =>
    draftSection(section, state.written + batchIndex, [...previousClaims], state, context),
  );
  for (const [batchIndex, section] of (await awaitAll(pendingSections)).entries()) {
    // Concurrently written sections can repeat each other.
    const { parts } = editDraft(section.parts, (claim) =>
      previousClaims.some((text) => isRedundant(claim.text, text)) ? undefined : claim,
    );
    previousClaims.push(...listClaims(parts).map(({ text }) => text));
    journal.saveSection(state.written + batchIndex, {
      ...section,
      parts,
      isCovered: section.isCovered || section.parts.length > parts.length,
    });
    if (parts.length + section.removed.length > 0)
      emit({
        type: "section",
        heading: section.heading || ROLE_TASKS.lead,
        kept: listClaims(parts).length,
        removed: section.removed.length,
      });
  }
  const writerMessages = batch.map(({ heading, passageIds }) => ({
    role: "assistant" as const,
    content: `Wrote "${heading}".`,
    passageIds,
  }));
  return { written: state.written + batch.length, writerMessages };
}
