import type { RankedPassage } from "../src/evidence/ranking/lexical-ranking.ts";
import type { Model } from "../src/model/types.ts";
import { sanitizeSourceText, toSingleLine, truncateText } from "../src/text/sanitize.ts";
import { createExampleTurns } from "./shared/prompts.ts";

const SYSTEM_PROMPT = `You help to search formal documents, such as contracts, policies and leaflets.
Reply with one line of the formal terms that such a document would use for the topic of the question, in the language of the question.`;

const EXAMPLES = createExampleTurns([
  ["Documents: Staff benefits\nWhat do I get when I am old?", "retirement, pension scheme, contributions, benefits"],
  ["Documents: Hotel rules\nCan I light a cigarette here?", "smoking, tobacco, prohibited, designated area"],
]);

const MAX_QUESTION_LENGTH = 400;
const MAX_TITLE_COUNT = 5;

/** A reranker logit. */
const MIN_RELEVANCE = 0;

/** True if `ranking` is empty, or the reranker finds none of its passages relevant. */
export const needsExpansion = (ranking: RankedPassage[]): boolean =>
  ranking.every(({ relevance = Infinity }) => relevance < MIN_RELEVANCE);

/** Returns `question` followed by the terms that a formal document would use for it. `titles` name the documents. */
export async function expandQuery(model: Model, key: string, question: string, titles: string[] = []): Promise<string> {
  const titleList = titles
    .slice(0, MAX_TITLE_COUNT)
    .map((title) => truncateText(title, 60))
    .join("; ");
  const content = [titleList && `Documents: ${titleList}`, truncateText(question, MAX_QUESTION_LENGTH)]
    .filter(Boolean)
    .map((line) => sanitizeSourceText(line))
    .join("\n");
  const { text } = await model.ask({
    key,
    label: "researcher",
    maxTokens: 24,
    itemCount: 0,
    messages: () => [{ role: "system", content: SYSTEM_PROMPT }, ...EXAMPLES, { role: "user", content }],
    greedy: true,
    stop: ["\n"],
  });
  return toSingleLine(`${question} ${text}`);
}
