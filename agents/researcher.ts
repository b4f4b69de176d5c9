import type { Message, Model, Reply } from "../src/model/types.ts";
import { sanitizeSourceText } from "../src/text/sanitize.ts";
import { truncateToTokens } from "../src/text/tokens.ts";
import type { PlanSection, QuerySafePassage } from "../src/types.ts";
import {
  type Brief,
  createExampleTurns,
  formatPassages,
  renderBrief,
  requestSignal,
  sortByReadingOrder,
} from "./shared/prompts.ts";
import { parsePlan, parsePlanLines, parseSignal, splitReplyLines } from "./shared/signals.ts";

const SYSTEM_PROMPT = `You judge whether search results answer a question.
If they do, reply SUFFICIENT: and a few words.
If a fact is missing, reply CONTINUE: and name it, then numbered lines of heading | search query.
A new query uses names that the results revealed, and never repeats an old one.`;

const REPLY_INSTRUCTION = "Reply SUFFICIENT: or CONTINUE: with a new query.";

const EXAMPLE_QUERY = "Natsume Soseki born";

const EXAMPLES = createExampleTurns([
  [
    `Question: Where was the author of Kokoro born?\nResults: Kokoro is a 1914 novel by Natsume Soseki.\n${REPLY_INSTRUCTION}`,
    `CONTINUE: his birthplace\n1. Birthplace | ${EXAMPLE_QUERY}`,
  ],
  [
    `Question: Who wrote Kokoro?\nResults: Kokoro is a 1914 novel by Natsume Soseki.\n${REPLY_INSTRUCTION}`,
    "SUFFICIENT: Soseki",
  ],
]);

export interface ResearcherTask {
  key: string;
  brief: Brief;
  sections: PlanSection[];
  /** The highest-ranked new passages. */
  newPassages: QuerySafePassage[];
  /** Queries of this round that returned no results. */
  emptyQueries: string[];
}

export type Assessment = { signal: "SUFFICIENT" } | { signal: "CONTINUE"; sections: PlanSection[] };

export const RESEARCHER_SIGNALS = ["SUFFICIENT", "CONTINUE"] as const;

export function parseAssessment({ text, cutShort }: Pick<Reply, "text" | "cutShort">): Assessment | undefined {
  const lines = splitReplyLines(text, cutShort);
  const match = parseSignal(lines.join("\n"), RESEARCHER_SIGNALS);
  if (match?.signal === "SUFFICIENT") return { signal: "SUFFICIENT" };
  const listedSections = parsePlanLines(
    match ? [match.detail, ...match.lines] : lines.filter((line) => line.includes("|") || /^\s*\d+[.)]/.test(line)),
  );
  if (!match) return listedSections.length > 0 ? { signal: "CONTINUE", sections: listedSections } : undefined;
  const fallbackSections = parsePlan({
    ...match,
    detail: match.lines.length > 0 ? "" : match.detail.replace(/\.$/, ""),
  });
  return { signal: "CONTINUE", sections: listedSections.length > 0 ? listedSections : fallbackSections };
}

const MAX_ASSESSMENT_LENGTH = 40;
const STOP_SEQUENCES = ["\n[1] ", "\nResults:", " Searched so far:", `\n${REPLY_INSTRUCTION}`];

export async function assessCoverage(
  model: Model,
  { key, brief, sections, newPassages, emptyQueries }: ResearcherTask,
): Promise<{ decision?: Assessment; reply: Reply }> {
  const maxQueryTokens = model.contextTokens / 8;
  const previousQueries = truncateToTokens(
    sections
      .map(({ heading, queries }) => `- ${sanitizeSourceText(heading)} | ${sanitizeSourceText(queries.join("; "))}`)
      .join("\n"),
    maxQueryTokens,
  );
  const buildMessages = (itemCount: number): Message[] => {
    const parts = [
      `Today is ${brief.today}.\n${renderBrief(brief, model)}`,
      `Searched so far:\n${previousQueries}`,
      emptyQueries.length > 0
        ? `These queries found nothing, so try other words: ${truncateToTokens(sanitizeSourceText(emptyQueries.join("; ")), maxQueryTokens / 2)}`
        : "",
      itemCount > 0 ? `Results:\n${formatPassages(sortByReadingOrder(newPassages.slice(0, itemCount)))}` : "",
      REPLY_INSTRUCTION,
    ];
    return [
      { role: "system", content: SYSTEM_PROMPT },
      ...EXAMPLES,
      { role: "user", content: parts.filter(Boolean).join("\n\n") },
    ];
  };
  // The text after SUFFICIENT is unused, so generation stops early.
  const shouldStop = (text: string): boolean =>
    text.length > MAX_ASSESSMENT_LENGTH && parseSignal(text, RESEARCHER_SIGNALS)?.signal === "SUFFICIENT";
  const correction =
    "Reply with the line SUFFICIENT: or with the line CONTINUE: and then lines in the form: heading | search query";
  // Small models sometimes copy the few-shot example.
  const isExampleCopy = ({ queries }: PlanSection): boolean =>
    queries.includes(EXAMPLE_QUERY) && !/s[oō]seki/i.test(buildMessages(newPassages.length).at(-1)?.content ?? "");
  const parseReply = (reply: Reply): Assessment | undefined => {
    const assessment = parseAssessment(reply);
    return assessment?.signal === "CONTINUE"
      ? { ...assessment, sections: assessment.sections.filter((line) => !isExampleCopy(line)) }
      : assessment;
  };
  return requestSignal(
    model,
    {
      key,
      label: "researcher",
      maxTokens: 140,
      itemCount: newPassages.length,
      messages: buildMessages,
      shouldStop: shouldStop,
      stop: STOP_SEQUENCES,
    },
    correction,
    parseReply,
  );
}
