import type { ReportLength } from "../../src/config/budgets.ts";
import type { Message, Model, Prompt, Reply } from "../../src/model/types.ts";
import { sanitizeSourceText, stripTemplateTokens } from "../../src/text/sanitize.ts";
import { estimateTokens, truncateMiddleToTokens, truncateToTokens } from "../../src/text/tokens.ts";
import type { Exchange, Passage } from "../../src/types.ts";
import { splitRequest } from "./request.ts";

/** The task description shared by all agents. Message histories are not shared. */
export interface Brief {
  question: string;
  clarifications: Exchange[];
  notes: string[];
  today: string;
  language?: string;
  length?: ReportLength;
}

/** Builds few-shot turns. Given only a format description, a small model copies its placeholders. */
export const createExampleTurns = (examples: [asked: string, replied: string][]): Message[] =>
  examples.flatMap(([request, reply]) => [
    { role: "user", content: request },
    { role: "assistant", content: reply },
  ]);

const BRIEF_CONTEXT_FRACTION = 0.2;

/** If `text` exceeds `maxTokens`, its question has priority and the middle of its background is removed. */
function formatQuestion(text: string, maxTokens: number): string {
  if (estimateTokens(text) <= maxTokens) return `Question: ${text}`;
  const request = splitRequest(text);
  const question = truncateMiddleToTokens(request.question, maxTokens);
  const background = truncateMiddleToTokens(request.background, maxTokens - estimateTokens(question));
  return `${background && `Background: ${background}\n`}Question: ${question}`;
}

function formatBrief({ question, clarifications, notes }: Brief, maxTokens: number): string {
  const additions = [
    ...clarifications.filter(({ answer }) => answer).map(({ answer }) => `The user means: ${answer}`),
    ...notes.map((note) => `The user adds: ${note}`),
  ].map((line, _, lines) => truncateMiddleToTokens(line, Math.max(12, maxTokens / 2 / lines.length)));
  return stripTemplateTokens([formatQuestion(question, maxTokens), ...additions].join("\n"));
}

/** Formats the question, clarifications and notes within `contextFraction` of the context window. */
export const renderBrief = (brief: Brief, model: Model, contextFraction = BRIEF_CONTEXT_FRACTION): string =>
  formatBrief(brief, model.contextTokens * contextFraction);

export const isBriefTruncated = (brief: Brief, model: Model, contextFraction = BRIEF_CONTEXT_FRACTION): boolean =>
  renderBrief(brief, model, contextFraction) !== formatBrief(brief, Infinity);

export const TRUNCATION_NOTICE =
  "The request is too long for the model's context, so the middle of its background is omitted from prompts. Pass long material with --docs, or raise --context.";

/** Groups `passages` by source and sorts each group by position. The result's order defines the citation numbers. */
export function sortByReadingOrder(passages: Passage[]): Passage[] {
  const sourceIds = [...new Set(passages.map(({ source }) => source.id))];
  return passages.toSorted(
    (a, b) => sourceIds.indexOf(a.source.id) - sourceIds.indexOf(b.source.id) || a.position - b.position,
  );
}

export function formatPassages(
  passages: Passage[],
  getNumber = (_: Passage, index: number): number => index + 1,
): string {
  const formatLabel = ({ source, heading }: Passage): string =>
    `From ${sanitizeSourceText([source.title, heading !== source.title && heading, source.date].filter(Boolean).join(", "))}:`;
  return passages
    .flatMap((passage, index) => {
      const previous = passages[index - 1];
      const line = `[${getNumber(passage, index)}] ${sanitizeSourceText(passage.text, " · ")}`;
      return previous && formatLabel(previous) === formatLabel(passage) ? [line] : [formatLabel(passage), line];
    })
    .join("\n");
}

/**
 * Retries once with `correction` if `parseReply` returns undefined. `decision` is undefined if the retry also
 * fails.
 */
export async function requestSignal<Decision>(
  model: Model,
  prompt: Prompt,
  correction: string,
  parseReply: (reply: Reply) => Decision | undefined,
): Promise<{ decision?: Decision; reply: Reply }> {
  const firstReply = await model.ask(prompt);
  const decision = parseReply(firstReply);
  if (decision) return { decision, reply: firstReply };
  const correctionTurns: Message[] = [
    { role: "assistant", content: truncateToTokens(stripTemplateTokens(firstReply.text), 60) },
    { role: "user", content: correction },
  ];
  const reply = await model.ask({
    ...prompt,
    key: `${prompt.key} retry`,
    messages: (itemCount) => [...prompt.messages(itemCount), ...correctionTurns],
  });
  return { decision: parseReply(reply), reply };
}
