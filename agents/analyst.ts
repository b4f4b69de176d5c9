import { extractProperNames } from "../src/evidence/names.ts";
import { mergePatterns } from "../src/language/registry.ts";
import type { Model } from "../src/model/types.ts";
import { sanitizeSourceText, truncateText } from "../src/text/sanitize.ts";
import { extractKeywords } from "../src/text/terms.ts";
import type { Exchange, Passage } from "../src/types.ts";
import { CITATION_RULES, type WritingContext } from "./shared/citation-prompt.ts";
import { answerDirectly } from "./shared/direct-answer.ts";
import { createTitle, extractSubject } from "./shared/request.ts";
import type { VerifiedText } from "./shared/verify-reply.ts";
import { isSingleFactQuestion } from "./strategist.ts";

const SYSTEM_PROMPT = `You answer a follow-up question from saved research.\n${CITATION_RULES}`;
const ANSWER_WORD_COUNT = 90;
const FOLLOW_UP_CUE = new RegExp(mergePatterns("followUpCues"), "i");

/** True if `question` depends on an earlier exchange, as in "And who funded that?". */
export const lacksSubject = (question: string): boolean =>
  FOLLOW_UP_CUE.test(question) && extractProperNames(question).length === 0;

/** Returns the exchanges of `history`, at most three, that `question` refers to. */
export function findAntecedents(question: string, history: Exchange[]): Exchange[] {
  const lastExchange = history.at(-1);
  if (!lastExchange || (!FOLLOW_UP_CUE.test(question) && extractKeywords(question).length > 2)) return [];
  return [...findAntecedents(lastExchange.question, history.slice(0, -1)), lastExchange].slice(-3);
}

export function answerFollowUp(
  model: Model,
  context: WritingContext,
  passages: Passage[],
  antecedents: Exchange[],
): Promise<VerifiedText> {
  const conversation = antecedents.map(
    ({ question, answer }) =>
      `Earlier question: ${sanitizeSourceText(createTitle(question, 200))}\nEarlier answer: ${sanitizeSourceText(truncateText(answer, 300))}\n`,
  );
  const promptOptions = { system: SYSTEM_PROMPT, label: "analyst", words: ANSWER_WORD_COUNT };
  return answerDirectly(model, context, {
    ...promptOptions,
    passages,
    conversation: conversation.join(""),
    isSingleFact: antecedents.length === 0 && isSingleFactQuestion(extractSubject(context.brief.question)),
  });
}
