import type { VerificationScope } from "../../src/evidence/verification/verify-claim.ts";
import type { Message, Prompt } from "../../src/model/types.ts";
import type { Passage } from "../../src/types.ts";
import { type Brief, formatPassages, sortByReadingOrder } from "./prompts.ts";

export const CITATION_RULES = `Use only facts from the numbered passages, with their exact names, dates and figures.
End every sentence with the number of its passage in square brackets.
If passages disagree, give both versions. To compare things, use a table.
Write no heading, no introduction and no list of sources.
If the passages do not hold the answer, reply only NO_EVIDENCE`;

export interface WritingContext {
  key: string;
  brief: Brief;
  scope: VerificationScope;
  onText(text: string): void;
}

export interface CitationPromptOptions {
  system: string;
  examples: Message[];
  label: string;
  words: number;
  /** Lines that come before the passages. */
  sharedPrefix?: string;
  items: number;
  formatEvidence(count: number): string;
  request: string;
}

/** These start a model-written source list or an echo of the prompt. */
const STOP_SEQUENCES = ["\nPassages:", "\nSources:", "\nReferences:", "\n## Sources"];

const isTokenDense = (language: string | undefined): boolean => Boolean(language) && language !== "en";
const estimateReplyTokens = (words: number, language: string | undefined): number =>
  Math.round(words * (isTokenDense(language) ? 2.6 : 1.6)) + 40;

/** The prompt of every call that answers from numbered lines. */
export function buildCitationPrompt({ key, brief, onText }: WritingContext, options: CitationPromptOptions): Prompt {
  const { system, examples, label, words, sharedPrefix = "", items, formatEvidence, request } = options;
  const buildMessages = (count: number): Message[] => [
    { role: "system", content: system },
    ...examples,
    {
      role: "user",
      content: `Today is ${brief.today}.\n${sharedPrefix}\nPassages:\n${formatEvidence(count)}\n\n${request}`,
    },
  ];
  return {
    key,
    label,
    maxTokens: estimateReplyTokens(words, brief.language),
    itemCount: items,
    messages: buildMessages,
    stop: STOP_SEQUENCES,
    onText,
    shouldStop: (text) => /^\s*NO_EVIDENCE/.test(text),
  };
}

/** Formats `passages` as numbered prompt lines, and resolves those numbers in a reply. */
export function numberPassages(
  passages: Passage[],
): Pick<CitationPromptOptions, "items" | "formatEvidence"> & { getNumberedPassages(count: number): Passage[][] } {
  const getOrderedPassages = (count: number): Passage[] => sortByReadingOrder(passages.slice(0, count));
  return {
    items: passages.length,
    formatEvidence: (count) => formatPassages(getOrderedPassages(count)),
    getNumberedPassages: (count) => getOrderedPassages(count).map((passage) => [passage]),
  };
}
