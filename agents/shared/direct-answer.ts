import { verifyAnswer } from "../../src/evidence/verification/verify-answer.ts";
import { getLanguageName } from "../../src/language/language-names.ts";
import type { Model, Reply } from "../../src/model/types.ts";
import { listClaims } from "../../src/report/render/layout.ts";
import type { Claim } from "../../src/report/types.ts";
import type { Passage, Removal } from "../../src/types.ts";
import {
  buildCitationPrompt,
  type CitationPromptOptions,
  numberPassages,
  type WritingContext,
} from "./citation-prompt.ts";
import { generateFirstDraft } from "./drafts.ts";
import { createExampleTurns, renderBrief } from "./prompts.ts";
import { extractSubject } from "./request.ts";
import {
  createClaim,
  isRepetition,
  parseReply,
  resolveMarkers,
  type VerifiedText,
  verifyReply,
} from "./verify-reply.ts";

export const EXAMPLE_PASSAGES = `Passages:
(1) Kokoro is a 1914 novel by Natsume Soseki. It was first printed in the Asahi Shimbun.
(2) Mori Ogai was born in Tsuwano in 1862.
(3) Soseki, born in Edo in 1867, studied in London from 1900 to 1902 and then taught in Tokyo until 1907.`;

const EXAMPLES = createExampleTurns([
  [
    `${EXAMPLE_PASSAGES}\n\nQuestion: Where was the author of Kokoro born?`,
    "The author of Kokoro, Natsume Soseki, was born in Edo [1][3].",
  ],
  ["Question: Who translated Kokoro into French?", "NO_EVIDENCE"],
  ["Question: Where did Soseki live in 1901?", "Soseki lived in London, where he studied from 1900 to 1902 [3]."],
]);

export interface DirectAnswerOptions extends Pick<CitationPromptOptions, "system" | "label" | "words"> {
  /** Best first. */
  passages: Passage[];
  /** Earlier turns that the question refers to. */
  conversation?: string;
  /** The question asks for one fact, so the reply must contain an answer to it. */
  isSingleFact: boolean;
}

/** Keeps the verified sentences of `reply` only if one of its sentences answers the question. */
async function verifyFactReply(
  reply: Reply,
  numberedPassages: Passage[][],
  { brief, scope }: WritingContext,
): Promise<VerifiedText> {
  const question = [extractSubject(brief.question), ...brief.clarifications.map(({ answer }) => answer)]
    .join(" ")
    .trim();
  const verifiedText = await verifyReply(reply, numberedPassages, scope, { mayQuote: false, followsQuestion: true });
  const removed: Removal[] = [];
  const verifiedSentences = listClaims(verifiedText.parts).map(({ text }) => text);
  let answerClaims: Claim[] = [];
  let isAnswered = false;
  for (const statement of parseReply(reply).flatMap(({ lines }) => lines.flat())) {
    const result = await verifyAnswer(
      { question, sentence: statement.text, cited: resolveMarkers(statement, numberedPassages) },
      scope,
    );
    if ("reason" in result) {
      removed.push(
        verifiedText.removed.find(({ text }) => text === statement.text) ?? { text: statement.text, ...result },
      );
      continue;
    }
    // The first sentence can be only the first hop, so the later ones are verified too.
    isAnswered = true;
    const printedTexts = [...verifiedSentences, ...answerClaims.map(({ text }) => text)];
    if (verifiedSentences.includes(statement.text) || isRepetition(result.text, printedTexts)) continue;
    // The quotation for a second hop includes that for the first.
    answerClaims = [
      ...answerClaims.filter(({ text }) => !result.text.includes(text)),
      createClaim(result.text, result.quotes),
    ];
  }
  if (!isAnswered) return { parts: [], removed };
  if (answerClaims.length === 0) return verifiedText;
  return { ...verifiedText, parts: [{ kind: "paragraph", lines: [answerClaims] }, ...verifiedText.parts] };
}

export function answerDirectly(
  model: Model,
  context: WritingContext,
  options: DirectAnswerOptions,
): Promise<VerifiedText> {
  const { key, brief, scope } = context;
  const { passages, conversation = "", isSingleFact, ...promptOptions } = options;
  const { getNumberedPassages, ...evidence } = numberPassages(passages);
  const lengthLimit = brief.length ? `\nUse at most ${brief.length.maxWords} words.` : "";
  const instruction = `From these passages, answer briefly in ${getLanguageName(brief.language)}.\n${renderBrief(brief, model)}`;
  return generateFirstDraft(async (keySuffix, correction) => {
    const request = conversation + instruction + lengthLimit + correction;
    const prompt = buildCitationPrompt(
      { ...context, key: key + keySuffix },
      { ...promptOptions, ...evidence, examples: EXAMPLES, request },
    );
    const reply = await model.ask({ ...prompt, greedy: true });
    const numberedPassages = getNumberedPassages(reply.shown);
    return isSingleFact
      ? verifyFactReply(reply, numberedPassages, context)
      : verifyReply(reply, numberedPassages, scope);
  }, brief);
}
