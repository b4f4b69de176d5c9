import { WORDS_PER_EVIDENCE_TOKEN } from "../src/config/budgets.ts";
import { getLanguageName } from "../src/language/language-names.ts";
import { mergePatterns } from "../src/language/registry.ts";
import type { Model, Prompt } from "../src/model/types.ts";
import { countPartWords } from "../src/report/length.ts";
import { listClaims } from "../src/report/render/layout.ts";
import { sanitizeSourceText } from "../src/text/sanitize.ts";
import { extractWords } from "../src/text/terms.ts";
import { estimateTokens } from "../src/text/tokens.ts";
import type { Passage } from "../src/types.ts";
import { buildCitationPrompt, CITATION_RULES, numberPassages, type WritingContext } from "./shared/citation-prompt.ts";
import { answerDirectly } from "./shared/direct-answer.ts";
import {
  countFacts,
  type DraftGenerator,
  generateFirstDraft,
  isInWrongLanguage,
  mergeDrafts,
} from "./shared/drafts.ts";
import { type Brief, createExampleTurns, renderBrief } from "./shared/prompts.ts";
import { stripDecoration } from "./shared/signals.ts";
import { createStreamVerifier } from "./shared/stream-verifier.ts";
import { type VerifiedText, verifyReply } from "./shared/verify-reply.ts";

const SYSTEM_PROMPT = `You write one part of a research report.\n${CITATION_RULES}`;

const TITLE_INSTRUCTION = "Start with the line Title: and a few words on what the passages cover.";

const DETAILS_INSTRUCTION =
  "Do not answer. Report the facts in the passages that bear on the question, one passage after another.";

const formatStyle = (language: string | undefined, length: string): string =>
  `in ${getLanguageName(language)}, in your own words, in ${length} with the specific details, each followed by its passage number`;

/** Without an example, a small model omits citations, copies the passages or adds its own conclusions. */
const STYLE_EXAMPLES = createExampleTurns([
  [
    `Passages:
(1) About Us | Hill Teas It was in 1903 that the first tea seedlings arrived in Kenya, and we are proud to sell their descendants.
(2) Commercial planting started in 1924, when British companies laid out large estates around Kericho.
(3) Until 1954 colonial law barred Africans from growing the crop. Today 60% of it comes from smallholders.
(4) Subscribe to our newsletter for recipes.
(5) No other export earns the country as much foreign currency, and one Kenyan in ten depends on it for a living.

According to the passages, answer this.
Question: How important is tea to Kenya?
Answer ${formatStyle("en", "2 sentences")}.`,
    "Tea is Kenya's largest earner of foreign currency and provides a living for one in ten Kenyans [5]. Smallholders now grow 60% of the crop [3].",
  ],
  [
    `According to the passages, what is known about: Origins\n${TITLE_INSTRUCTION}`,
    "Title: Colonial estates\nKenya received its first tea seedlings in 1903 [1]. British companies began commercial planting in 1924, on large estates around Kericho [2]. Under colonial law, Africans could not grow tea until 1954 [3].",
  ],
  [
    `Question: Should Kenya keep growing tea?\n${DETAILS_INSTRUCTION}`,
    "Tea has been grown commercially in Kenya since 1924 [2]. Smallholders produce 60% of the crop [3]. Tea earns Kenya more foreign currency than any other export [5]. One Kenyan in ten depends on tea for a living [5].",
  ],
]);

export interface SectionTask extends WritingContext {
  /** One fact, the answer to the whole question, the details behind that answer, or one section of a report. */
  kind: "fact" | "answer" | "details" | "section";
  /** False if a rejected sentence must not be replaced by a quotation. */
  mayQuote?: boolean;
  /** Empty if the writer must find the topic in the passages. */
  heading: string;
  /** Best first. */
  passages: Passage[];
  /** An upper limit, unless a length was requested. */
  words: number;
  /** The sentences of earlier sections. */
  previousClaims: string[];
}

export const SINGLE_FACT_WORD_COUNT = 50;
export const LEAD_WORD_COUNT = 110;
const ANSWER_WORD_COUNT = 36;
const MIN_DETAILED_WORD_COUNT = 80;
const WORDS_PER_SENTENCE = 18;
const MAX_TITLE_WORDS = 10;
const HOW_TO_QUESTION = new RegExp(mergePatterns("howToQuestions"), "i");

function formatLength(words: number, { length }: Brief): string {
  const sentenceCount = Math.max(1, Math.round(words / WORDS_PER_SENTENCE));
  const sentences = sentenceCount === 1 ? "one sentence" : `${sentenceCount} sentences`;
  if (!length) return sentences;
  return `${sentences} (${length.minWords > 0 ? "about" : "at most"} ${words} words in total)`;
}

/** The phrase "According to the passages" keeps a small model from answering from its training data. */
function formatRequest(model: Model, { kind, heading, brief }: SectionTask, words: number): string {
  const style = formatStyle(brief.language, formatLength(words, brief));
  if (kind === "section")
    return `According to the passages, what is known about: ${sanitizeSourceText(heading) || "the question"}\n${TITLE_INSTRUCTION} Then write ${style}.`;
  if (kind === "details") return `${renderBrief(brief, model)}\n${DETAILS_INSTRUCTION} Write ${style}.`;
  const opening = HOW_TO_QUESTION.test(brief.question) ? "Give numbered steps." : "Start with the direct answer.";
  return `According to the passages, answer this.\n${renderBrief(brief, model)}\nAnswer ${style}. ${opening}`;
}

/** A word count that the evidence cannot fill causes invented sentences. */
function computeWordCount({ passages, words, brief }: SectionTask): number {
  const texts = passages.map(({ text }) => text).join(" ");
  const evidenceWords = brief.length ? extractWords(texts).length : estimateTokens(texts) * WORDS_PER_EVIDENCE_TOKEN;
  return Math.min(words, Math.max(SINGLE_FACT_WORD_COUNT, Math.round(evidenceWords / 10) * 10));
}

const getStepLabel = ({ heading, kind }: SectionTask): string => `writer: ${heading || kind}`;

function buildSectionPrompt(model: Model, task: SectionTask, correction: string): Prompt {
  const words = computeWordCount(task);
  return buildCitationPrompt(task, {
    system: SYSTEM_PROMPT,
    examples: STYLE_EXAMPLES,
    label: getStepLabel(task),
    words,
    // The text that all sections share comes first, so that the server's prefix cache serves it.
    sharedPrefix: task.kind === "section" ? `${renderBrief(task.brief, model)}\n` : "",
    request: formatRequest(model, task, words) + correction,
    ...numberPassages(task.passages),
  });
}

/** Separates a leading `Title:` line from the text. */
function splitTitle(reply: string): { title?: string; text: string } {
  const match = /^[\s#*]*Title\**:(.*)/i.exec(reply);
  const title = stripDecoration(match?.[1] ?? "").replace(/\s*\[\d+\]|\.$/g, "");
  return {
    title: title && extractWords(title).length <= MAX_TITLE_WORDS ? title : undefined,
    text: reply.slice(match?.[0].length),
  };
}

/** Removes `heading` if it prefixes several sentences. A single occurrence can be a real label. */
function stripHeadingLabels(text: string, heading: string): string {
  const segments = heading ? text.split(`${heading}: `) : [];
  return segments.length > 2 ? segments.join("") : text;
}

const createDraft =
  (model: Model, task: SectionTask): DraftGenerator =>
  async (keySuffix, correction) => {
    const { key, kind, heading, passages, scope, previousClaims, mayQuote, onText } = task;
    const { getNumberedPassages } = numberPassages(passages);
    const verifyText = async (reply: string, cutShort = false, shownCount = passages.length): Promise<VerifiedText> => {
      const { title, text } = splitTitle(reply);
      const draft = { text: stripHeadingLabels(text, heading), cutShort };
      const verifiedText = await verifyReply(draft, getNumberedPassages(shownCount), scope, {
        previousClaims,
        mayQuote,
      });
      return kind === "section" ? { ...verifiedText, title } : verifiedText;
    };
    const verifier = createStreamVerifier(verifyText, onText);
    const prompt = buildSectionPrompt(model, { ...task, key: key + keySuffix, onText: verifier.onText }, correction);
    const reply = await model.ask({
      ...prompt,
      greedy: true,
      shouldStop: (text) => prompt.shouldStop?.(text) || verifier.isExhausted(),
    });
    return verifyText(reply.text, reply.cutShort, reply.shown);
  };

/** If `text` is below the requested minimum length, appends sentences written from the passages that it does not cite. */
async function extendSection(model: Model, task: SectionTask, text: VerifiedText): Promise<VerifiedText> {
  const { length } = task.brief;
  const wordCount = countPartWords(text.parts);
  if (!length || wordCount === 0 || wordCount >= (task.words * length.minWords) / length.targetWords) return text;
  const claims = listClaims(text.parts);
  const citedIds = new Set(claims.flatMap(({ citations }) => citations.map(({ passageId }) => passageId)));
  const passages = task.passages.filter(({ id }) => !citedIds.has(id));
  if (passages.length === 0) return text;
  const previousClaims = [...task.previousClaims, ...claims.map((claim) => claim.text)];
  const extension = await createDraft(model, {
    ...task,
    passages,
    previousClaims: previousClaims,
    words: task.words - wordCount,
  })(" extended", "");
  if (isInWrongLanguage(extension, task.brief)) return text;
  return mergeDrafts(text, { ...extension, title: text.title, parts: [...text.parts, ...extension.parts] });
}

/**
 * Asked for an answer, a small model gives its own opinion, which fails verification, and leaves most passages unused.
 * So the answer is kept short, and a second call reports the passages, which the server's prefix cache already holds.
 */
async function writeAnswerAndDetails(model: Model, task: SectionTask): Promise<VerifiedText> {
  const { brief, previousClaims } = task;
  const words = HOW_TO_QUESTION.test(brief.question) ? task.words : ANSWER_WORD_COUNT;
  const answer = await generateFirstDraft(createDraft(model, { ...task, words, mayQuote: false }), brief);
  if (answer.parts.length + answer.removed.length === 0) return answer;
  const answerClaims = listClaims(answer.parts).map(({ text }) => text);
  const details = await createDraft(model, {
    ...task,
    kind: "details",
    previousClaims: [...previousClaims, ...answerClaims],
  })(" details", "");
  const detailParts = isInWrongLanguage(details, brief) ? [] : details.parts;
  return mergeDrafts(answer, { ...details, parts: [...answer.parts, ...detailParts] });
}

export async function writeSection(model: Model, task: SectionTask): Promise<VerifiedText> {
  const { kind, words, passages, brief } = task;
  if (kind === "fact")
    return answerDirectly(model, task, {
      system: SYSTEM_PROMPT,
      label: getStepLabel(task),
      words,
      passages,
      isSingleFact: true,
    });
  if (kind === "answer" && !brief.length && computeWordCount(task) >= MIN_DETAILED_WORD_COUNT)
    return writeAnswerAndDetails(model, task);
  const generateDraft = createDraft(model, task);
  const first = await generateFirstDraft(generateDraft, brief);
  if (kind === "section" || countFacts(first) > 0 || first.removed.length === 0)
    return extendSection(model, task, first);
  // The report has no answer unless some sentence passes, so it is worth a second call.
  const second = await generateDraft(" again", "\nKeep close to the wording of the passages.");
  return extendSection(model, task, mergeDrafts(first, second));
}
