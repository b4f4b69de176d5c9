import { getBudget } from "../src/config/budgets.ts";
import { isOtherLanguage } from "../src/language/estimate-language.ts";
import { getLanguageName } from "../src/language/language-names.ts";
import { mergePatterns } from "../src/language/registry.ts";
import type { Message, Model, Reply } from "../src/model/types.ts";
import { sanitizeSourceText, stripTemplateTokens, truncateText } from "../src/text/sanitize.ts";
import { extractKeywords } from "../src/text/terms.ts";
import { truncateMiddleToTokens } from "../src/text/tokens.ts";
import type { Clarification, PlanSection } from "../src/types.ts";
import { type Brief, createExampleTurns, renderBrief, requestSignal } from "./shared/prompts.ts";
import { extractSubject } from "./shared/request.ts";
import {
  parseListItems,
  parsePlan,
  parsePlanLines,
  parseSignal,
  splitReplyLines,
  stripDecoration,
} from "./shared/signals.ts";

const SYSTEM_PROMPT = `You plan web research and never answer the question.
Reply PLAN: with numbered lines, each a section heading, a bar and search keywords: the subject, then the specific words that a page on that part would use.
Only if the question could mean very different things, reply ASK_USER: with numbered meanings.`;

const SINGLE_LINE_FORMAT = "1 line of search keywords, with no guess at the answer";
const PARTS_FORMAT =
  "a line for each part, each a complete question that names its subject and ends with a question mark";
const MULTI_LINE_FORMAT = "lines of heading | search keywords, each on a different aspect";

const AMBIGUITY_INSTRUCTION = "This is short. If it has several meanings, reply with ASK_USER: and list them.";

const EXAMPLES = createExampleTurns([
  [
    `Found:\n- Hagia Sophia: Finished in 537 under Justinian…\nQuestion: Who designed Hagia Sophia?\nReply with PLAN: and ${SINGLE_LINE_FORMAT}.`,
    "PLAN:\n1. Hagia Sophia designer architect",
  ],
  [
    `Question: Tell me about bass\n${AMBIGUITY_INSTRUCTION}`,
    "ASK_USER: Which bass do you mean?\n1. The fish\n2. The instrument",
  ],
  [
    `Question: How has tea shaped Kenya?\nReply with PLAN: and 3 ${MULTI_LINE_FORMAT}.`,
    "PLAN:\n1. Colonial origins | Kenya tea first planted British settlers estates\n2. Place in the economy | Kenya tea exports earnings auction Mombasa\n3. Farmers and workers | Kenya tea smallholders wages pickers",
  ],
]);

export interface StrategistTask {
  key: string;
  brief: Brief;
  snippets: { title: string; snippet: string }[];
  /** The strategist's previous replies and the user's responses. */
  history: Message[];
  canAskUser: boolean;
  maxSections: number;
}

export type Strategy =
  { signal: "ASK_USER"; clarification: Clarification } | { signal: "PLAN"; sections: PlanSection[] };

const MAX_SNIPPETS = 4;
const MAX_SNIPPET_LENGTH = 100;

export function parseStrategy(
  { text, cutShort }: Pick<Reply, "text" | "cutShort">,
  canAskUser: boolean,
): Strategy | undefined {
  const lines = splitReplyLines(text, cutShort);
  const match = parseSignal(lines.join("\n"), ["ASK_USER", "PLAN"]);
  if (match?.signal === "ASK_USER") {
    const [inlineQuestion = "", ...inlineOptions] = match.detail.split(/\s(?=\d[.)]\s)/);
    const question = truncateText(stripDecoration(inlineQuestion || (match.lines[0] ?? "")), 300);
    const options = parseListItems([...inlineOptions, ...match.lines]).map((option) => truncateText(option, 160));
    return canAskUser && question
      ? { signal: "ASK_USER", clarification: { question, options: [...new Set(options)].slice(0, 6) } }
      : undefined;
  }
  const sections = match ? parsePlan(match) : parsePlanLines(lines);
  return sections.length > 0 ? { signal: "PLAN", sections } : undefined;
}

const SINGLE_FACT_QUESTION = new RegExp(mergePatterns("singleFactQuestions"), "i");
const BROAD_QUESTION = new RegExp(mergePatterns("broadQuestions"), "i");
const NAMED_ANSWER_QUESTION = new RegExp(mergePatterns("namedAnswerQuestions"), "i");
const QUESTION_START = new RegExp(`^¿?${mergePatterns("questionWords")} `, "i");
const INTENT_CUE = new RegExp(`${mergePatterns("intentCues")}|://`, "i");

const PART_SEPARATOR = new RegExp(
  `[?？]\\s+|(?:, ?|,? ${mergePatterns("conjunctions")} )(?=${mergePatterns("questionWords")} )`,
  "i",
);

const asksForFact = (question: string): boolean =>
  question.length < 220 &&
  SINGLE_FACT_QUESTION.test(question) &&
  (!BROAD_QUESTION.test(question) || NAMED_ANSWER_QUESTION.test(question));

/** True for a question such as "Who built it, and when was it opened?". */
export function isMultiPartQuestion(question: string): boolean {
  const parts = question.split(PART_SEPARATOR);
  const startsAsQuestion = (part: string): boolean => QUESTION_START.test(part);
  return parts.length > 1 && parts.every((part) => startsAsQuestion(part) && asksForFact(part));
}

export const isSingleFactQuestion = (question: string): boolean =>
  asksForFact(question) && !isMultiPartQuestion(question);

const PERSONAL_QUESTION = new RegExp(mergePatterns("personalQuestions"), "i");

/** True for a short question about the user's own situation, such as "Can I sublet?". */
export const isPersonalQuestion = (question: string): boolean =>
  question.length < 120 && PERSONAL_QUESTION.test(question);

const STANDARD_SECTION_COUNT = getBudget({ depth: "standard" }).maxSections;

/** Computes the section count for the prompt, because small models need an explicit number. */
export function suggestSectionCount(question: string, maxSections: number): number {
  return isSingleFactQuestion(question)
    ? Math.ceil(maxSections / STANDARD_SECTION_COUNT)
    : Math.min(maxSections, Math.ceil(maxSections * 0.65) + (question.length > 300 ? 2 : 0));
}

/** True if `question` contains only a subject, as in "Tell me about Mercury". */
const isSubjectOnly = (question: string): boolean =>
  extractKeywords(question).length <= 2 && !INTENT_CUE.test(question);

const formatLanguageClause = ({ language }: Brief): string =>
  language && language !== "en" ? `, in ${getLanguageName(language)}` : "";

/** A single-section plan is exempt, because its heading is not rendered. */
const hasWrongLanguageHeadings = (strategy: Strategy | undefined, { language }: Brief): boolean =>
  strategy?.signal === "PLAN" &&
  strategy.sections.length > 1 &&
  isOtherLanguage(language, strategy.sections.map(({ heading }) => heading).join("\n"));

function buildInstruction({ brief, canAskUser, maxSections }: StrategistTask): string {
  const subject = extractSubject(brief.question);
  if (isMultiPartQuestion(subject) && !brief.length?.minWords)
    return `Reply with PLAN: and ${PARTS_FORMAT}${formatLanguageClause(brief)}.`;
  const suggestedCount = suggestSectionCount(isSingleFactQuestion(subject) ? subject : brief.question, maxSections);
  const sectionCount = brief.length?.minWords ? maxSections : suggestedCount;
  const planFormat = `PLAN: and ${sectionCount === 1 ? SINGLE_LINE_FORMAT : `${sectionCount} ${MULTI_LINE_FORMAT}`}${formatLanguageClause(brief)}.`;
  const mayBeAmbiguous = canAskUser && brief.clarifications.length === 0 && isSubjectOnly(brief.question);
  return mayBeAmbiguous ? `${AMBIGUITY_INSTRUCTION} If not, reply with ${planFormat}` : `Reply with ${planFormat}`;
}

export const truncateHistoryMessage = (content: string, model: Model): string =>
  truncateMiddleToTokens(content, model.contextTokens / 16);

/** `decision` is undefined if both the reply and the retry are unparsable. */
export async function planResearch(model: Model, task: StrategistTask): Promise<{ decision?: Strategy; reply: Reply }> {
  const { key, brief, snippets, history, canAskUser, maxSections } = task;
  const recentHistory = history.slice(-4).map(({ role, content }) => ({
    role,
    content: stripTemplateTokens(truncateHistoryMessage(content, model)),
  }));
  const buildMessages = (itemCount: number): Message[] => {
    const results = snippets
      .slice(0, itemCount)
      .map(
        ({ title, snippet }) =>
          `- ${sanitizeSourceText(truncateText(title, 80))}: ${sanitizeSourceText(truncateText(snippet, MAX_SNIPPET_LENGTH))}`,
      );
    const firstTurnLines = [
      ...(itemCount > 0 ? ["Found:", ...results] : []),
      renderBrief({ ...brief, clarifications: [] }, model, 0.35),
    ];
    const turns: Message[] = [{ role: "user", content: firstTurnLines.join("\n") }, ...recentHistory];
    return [
      { role: "system", content: `${SYSTEM_PROMPT}\nToday is ${brief.today}.` },
      ...EXAMPLES,
      ...turns.map((turn, index) =>
        index === turns.length - 1 ? { ...turn, content: `${turn.content}\n${buildInstruction(task)}` } : turn,
      ),
    ];
  };
  const prompt = {
    key,
    label: "strategist",
    maxTokens: 100 + maxSections * 40,
    itemCount: Math.min(MAX_SNIPPETS, snippets.length),
    messages: buildMessages,
  };
  const correction = `Do not answer and do not ask. Reply with the line PLAN: and then numbered lines${formatLanguageClause(brief)} in the form: heading | search query`;
  // A plan in the wrong language triggers the retry, and is the fallback if the retry fails.
  let wrongLanguageStrategy: Strategy | undefined;
  const { decision, reply } = await requestSignal(model, prompt, correction, (candidateReply) => {
    const strategy = parseStrategy(candidateReply, canAskUser);
    if (!hasWrongLanguageHeadings(strategy, brief)) return strategy;
    wrongLanguageStrategy = strategy;
    return undefined;
  });
  return { decision: decision ?? wrongLanguageStrategy, reply };
}
