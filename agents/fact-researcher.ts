import { extractProperNames } from "../src/evidence/names.ts";
import { getLanguageName } from "../src/language/language-names.ts";
import type { Message, Model, Reply } from "../src/model/types.ts";
import { foldText } from "../src/text/terms.ts";
import type { Passage, PlanSection, QuerySafePassage } from "../src/types.ts";
import { parseAssessment, RESEARCHER_SIGNALS } from "./researcher.ts";
import { numberPassages } from "./shared/citation-prompt.ts";
import { EXAMPLE_PASSAGES } from "./shared/direct-answer.ts";
import { type Brief, createExampleTurns, renderBrief, requestSignal } from "./shared/prompts.ts";
import { parseSignal, stripDecoration } from "./shared/signals.ts";
import { parseReply, resolveMarkers } from "./shared/verify-reply.ts";

const SYSTEM_PROMPT = `You answer a question from numbered passages, using nothing else.
Write one short sentence that answers the question, with its passage number. Then write SUFFICIENT: and the answer alone.
If the passages do not state the answer, write only CONTINUE: and what is missing.`;

const EXAMPLES = createExampleTurns([
  [
    `${EXAMPLE_PASSAGES}\n\nQuestion: Where was the author of Kokoro born?`,
    "The author of Kokoro, Natsume Soseki, was born in Edo [1][3].\nSUFFICIENT: Edo",
  ],
  ["Question: Who translated Kokoro into French?", "CONTINUE: the translator"],
  [
    "Question: Were Soseki and Mori Ogai born in the same town?",
    "No, Soseki was born in Edo and Mori Ogai was born in Tsuwano [2][3].\nSUFFICIENT: no",
  ],
  [
    "Question: where did soseki live from 1903 to 1907",
    "Soseki taught in Tokyo from 1902 until 1907 [3].\nSUFFICIENT: Tokyo",
  ],
]);

export interface FactTask {
  key: string;
  brief: Brief;
  /** Best first. */
  passages: QuerySafePassage[];
}

export interface FactReply {
  signal?: (typeof RESEARCHER_SIGNALS)[number];
  /** The unverified answer. */
  answer?: { sentence: string; span?: string; cited: Passage[] };
  /** The `heading | query` lines after CONTINUE. */
  sections: PlanSection[];
}

export function parseFactReply(reply: Reply, numberedPassages: Passage[][], question = ""): FactReply | undefined {
  // The signal may follow the sentence on the same line.
  const text = reply.text.replace(/(?<=[.\]]) +(?=SUFFICIENT:)/, "\n");
  const { signal, detail = "" } = parseSignal(text, RESEARCHER_SIGNALS) ?? {};
  if (signal === "CONTINUE") {
    const assessment = /\n|\|/.test(text) ? parseAssessment(reply) : undefined;
    if (assessment?.signal === "CONTINUE") return { signal, sections: assessment.sections };
    // "The creator of Neighbours" names the next hop, unlike "the creator". A cited sentence is no query.
    const query = detail.replace(/["“”]/g, "");
    const isQuery =
      extractProperNames(`missing ${detail}`).some(({ text }) => !question.includes(text)) && !/\[\d/.test(detail);
    return { signal, sections: isQuery ? [{ heading: query, queries: [query] }] : [] };
  }
  const [preamble = ""] = text.split(/^\W*sufficient\b/im);
  const isInSignalLine = !preamble.trim() && /\[\d/.test(detail);
  const statements = parseReply({
    text: isInSignalLine ? detail : preamble,
    cutShort: reply.cutShort && !signal,
  }).flatMap(({ lines }) => lines.flat());
  const span = isInSignalLine ? "" : stripDecoration(detail.replace(/\[\d+\]/g, "")).replace(/\.$/, "");
  const statement =
    statements.find(({ text }) => span && foldText(text).includes(foldText(span))) ??
    statements.find(({ markers }) => markers.length > 0) ??
    statements[0];
  const answer = statement && {
    sentence: statement.text,
    // No source contains "yes", so only the sentence can be verified.
    span: span && !/^(yes|no)$/i.test(span) ? span : undefined,
    cited: resolveMarkers(statement, numberedPassages),
  };
  return signal || statement?.markers.length ? { signal, answer, sections: [] } : undefined;
}

/** Reads the passages once, and both judges them and answers from them. */
export function findFact(
  model: Model,
  { key, brief, passages }: FactTask,
): Promise<{ decision?: FactReply; reply: Reply }> {
  const { formatEvidence, getNumberedPassages } = numberPassages(passages);
  const language = brief.language && brief.language !== "en" ? `\nAnswer in ${getLanguageName(brief.language)}.` : "";
  const buildMessages = (itemCount: number): Message[] => [
    { role: "system", content: `${SYSTEM_PROMPT}\nToday is ${brief.today}.` },
    ...EXAMPLES,
    { role: "user", content: `Passages:\n${formatEvidence(itemCount)}\n\n${renderBrief(brief, model)}${language}` },
  ];
  const prompt = {
    key,
    label: "researcher",
    maxTokens: 140,
    itemCount: passages.length,
    messages: buildMessages,
    greedy: true,
    stop: ["\nPassages:", "\nQuestion:"],
  };
  const correction =
    "Reply with the sentence and its passage number, then the line SUFFICIENT:, or only with the line CONTINUE:";
  return requestSignal(model, prompt, correction, (reply) =>
    parseFactReply(reply, getNumberedPassages(reply.shown), brief.question),
  );
}
